import { createTestWorkspace } from "chant-host/testing";
import { makeKey } from "../../../../test/support/signing.ts";
import { opsFile } from "./support.ts";

export const PLAN = `sha256:${"a".repeat(64)}`;
export const ASK = `gate("ship", { plan: "${PLAN}" })`;
export const SIGNERS = ".chant/allowed_signers";
export const declaring = (gates) => ({ name: "w", schema: 1, members: [], identity: { gates } });
export const opOf = (steps) => ({ "go.op.ts": opsFile({ go: steps }) });

export function withActions(workspace, key) {
  return {
    ...workspace,
    key,
    run: async (flags = "") => {
      const result = await workspace.chant(`run go --json${flags}`);
      return { ...result.json(), stderr: result.stderr };
    },
    approve: (gate = "ship") => workspace.chant(`approve go ${gate} --actor github:ines --sign ${key.file}`),
  };
}

/** A workspace whose Op `go` has these steps, and whose gates `ship` and `prod` are signed. */
export function signedWorkspace(steps, files = {}) {
  const key = makeKey();
  const workspace = createTestWorkspace({
    git: true,
    declaration: declaring({ ship: {}, prod: {} }),
    files: { ...opOf(steps), [SIGNERS]: key.line("github:ines"), ...files },
  });
  return withActions(workspace, key);
}
