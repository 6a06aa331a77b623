import { expect } from "@jest/globals";
import { testWith } from "../support/project.ts";
import {
  checkChanges,
  commitAs,
  createSigner,
  createStudio,
  refusalsOf,
  REVIEWER,
} from "../support/studio.ts";

testWith("ssh-keygen")("one pinned class binds in writes, in check --changes and at a gate", async () => {
  const [reviewer, other] = [createSigner(REVIEWER), createSigner("pat@example.com")];
  const workspace = createStudio({
    declaration: { identity: { gates: { ship: { class: "reviewer" } } } },
    files: { ".chant/allowed_signers": reviewer.line + other.line },
  });
  const { host } = workspace;

  const addMember = host.run("workspace member add", {
    name: "web",
    dir: ".",
    kind: "design",
    by: REVIEWER,
  });
  await expect(addMember).rejects.toMatchObject({ code: "write-scope-member" });

  commitAs(workspace, "anyone@example.com", { "app/main.js": "mine" }, { key: reviewer.key });
  expect(refusalsOf(await checkChanges(workspace))).toEqual(["write-scope-member app/main.js"]);

  const approve = (actor, { key }) =>
    host.run("approve", { op: "release", gate: "ship", plan: `sha256:${"a".repeat(64)}`, actor, sign: key });
  await expect(approve("pat@example.com", other)).rejects.toMatchObject({ code: "gate-class-unmet" });
  expect((await approve(REVIEWER, reviewer)).exitCode).toBe(0);
});
