import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";

const FILES = {
  "src/main.ts": 'import { Queue } from "chant-host/aws";\nexport const jobs = new Queue({});',
  "policies/prod.ts": `export const closed = { id: "ACME-1", description: "Nothing goes to prod.",
    check: ({ env }) => env === "prod" ? [{ checkId: "ACME-1", severity: "error", message: "not here", entity: "jobs" }] : [] };`,
};

async function run(options, policies = ["policies/prod.ts"]) {
  const workspace = createTestWorkspace({
    git: true,
    declaration: null,
    files: {
      ...FILES,
      "chant.config.json": { lint: { policies } },
      "deploy.op.ts": `import { Op, phase, policyGate, shell } from "@intentius/chant/op";
        export default Op({ name: "deploy", phases: [phase("A", [policyGate(${options}), shell("touch deployed")])] });`,
    },
  });
  const { data } = await workspace.host.run("run", { op: "deploy" });
  return { isDeployed: workspace.exists("deployed"), record: JSON.stringify(data) };
}

test.each(["", '{ path: "src", env: "dev" }'])(
  "policyGate(%s) passes when the policies do",
  async (options) => {
    expect((await run(options)).isDeployed).toBe(true);
  },
);

test.each([
  ['{ env: "prod" }', undefined, "ACME-1: jobs: not here"],
  ["", [], "has no policies"],
  ['{ path: "policies" }', undefined, "holds no resources"],
])("policyGate(%s) stops the Op", async (options, policies, reason) => {
  expect(await run(options, policies)).toEqual({
    isDeployed: false,
    record: expect.stringContaining(reason),
  });
});
