import { spawnSync } from "node:child_process";
import { beforeAll, expect, test } from "@jest/globals";
import { load } from "js-yaml";
import { sourcesOf } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";
import { testWith } from "../../../../test/support/project.ts";

const build = () =>
  builtBothWays(
    "github",
    `export const app = lexicon.NodePipeline({ defaults: { testJob: { timeoutMinutes: 5 } } });
  export const bun = lexicon.BunPipeline({}), pnpm = lexicon.PnpmPipeline({}), yarn = lexicon.YarnPipeline({});
  export const py = lexicon.PythonCI({ usePoetry: true, lintCommand: null });
  export const go = lexicon.GoCI({ lintCommand: "golangci-lint run --fast" });
  export const image = lexicon.DockerBuild({ buildArgs: { A: "1", B: lexicon.GitHub.RefName }, platforms: ["a", "b"] });
  const stage = lexicon.DeployEnvironment({ name: "stage", deployScript: ["make", "make ship"] });
  const cache = lexicon.CacheAction({ path: "a", key: \`\${lexicon.Runner.Os}-a\`, restoreKeys: ["b", lexicon.Runner.Os] }).step;
  export const ship = new lexicon.Workflow({ on: "pull_request", jobs: { ...stage, other: { runsOn: "ubuntu-latest", steps: [cache] } } });`,
  );
let texts;
beforeAll(async () => {
  const { output, files } = await build();
  texts = { "app-workflow.yml": output, ...files };
});

const jobsOf = async (file) => load(texts[file]).jobs;
const outline = ({ steps }) => steps.map(({ run, uses }) => run ?? uses.replace(/@.*/, "")).join(" | ");

test.each([
  ["app", "build-job", "actions/setup-node | npm ci | npm run build | actions/upload-artifact"],
  ["app", "test-job", "actions/setup-node | npm ci | actions/download-artifact | npm run test"],
  [
    "bun",
    "build-job",
    "oven-sh/setup-bun | bun install --frozen-lockfile | bun run build | actions/upload-artifact",
  ],
  [
    "pnpm",
    "build-job",
    "pnpm/action-setup | actions/setup-node | pnpm install --frozen-lockfile | pnpm run build | actions/upload-artifact",
  ],
  [
    "yarn",
    "test-job",
    "actions/setup-node | yarn install --frozen-lockfile | actions/download-artifact | yarn run test",
  ],
  [
    "py",
    "test-job",
    "pipx install poetry | actions/setup-python | poetry install | poetry run pytest --junitxml=report.xml --cov",
  ],
  ["go", "build-job", "actions/setup-go | go build ./..."],
  ["go", "lint-job", "actions/setup-go | golangci/golangci-lint-action"],
  [
    "image",
    "job",
    "docker/login-action | docker/setup-buildx-action | docker/metadata-action | docker/build-push-action",
  ],
])("the workflow %s has its own %s", async (instance, job, steps) => {
  expect(outline((await jobsOf(`${instance}-workflow.yml`))[`${instance}-${job}`])).toBe(
    `actions/checkout | ${steps}`,
  );
});

test("jobs need each other by the ids that they end up with, and inputs are written as their actions take them", async () => {
  expect((await jobsOf("app-workflow.yml"))["app-test-job"]).toMatchObject({
    needs: ["app-build-job"],
    "timeout-minutes": 5,
  });
  expect(Object.keys(await jobsOf("py-workflow.yml"))).toEqual(["py-test-job"]);
  expect((await jobsOf("go-workflow.yml"))["go-lint-job"].steps[2].with).toEqual({ args: "--fast" });
  expect((await jobsOf("image-workflow.yml"))["image-job"].steps[4].with).toMatchObject({
    "build-args": "A=1\nB=${{ github.ref_name }}",
    platforms: "a,b",
  });
  expect(await jobsOf("ship.yml")).toMatchObject({
    "deploy-job": {
      environment: { name: "stage" },
      concurrency: { group: "deploy-stage" },
      steps: { length: 2 },
    },
    "cleanup-job": { if: "github.event.action == 'closed'" },
    other: { steps: [{ with: { key: "${{ runner.os }}-a", "restore-keys": "b\n${{ runner.os }}" } }] },
  });
});

testWith("actionlint")("actionlint accepts every composite", async () => {
  for (const input of Object.values(texts))
    expect(spawnSync("actionlint", ["-"], { input, encoding: "utf8" }).stdout).toBe("");
});

async function deployScriptOf(props) {
  const { output } = await builtBothWays(
    "github",
    `export const ci = new lexicon.Workflow({ on: "push" });
    export const live = lexicon.DeployEnvironment({ name: "live", ${props} });`,
  );
  const [, deploy, ...others] = load(output).jobs["live-deploy-job"].steps;
  expect(others).toEqual([]);
  return deploy.run;
}

test("a deploy script's commands share a shell, and stop at the first that fails", async () => {
  const script = await deployScriptOf(
    'deployScript: ["TO=eu", "true && echo $TO", "false && true", "echo late"]',
  );
  const { status, stdout } = spawnSync("bash", ["-e", "-c", script], { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "eu\n" });
  expect(await deployScriptOf('runsOn: "windows-latest", deployScript: ["a", "b"]')).toBe(
    "a\nif ($LASTEXITCODE) { exit $LASTEXITCODE }\nb",
  );
});

test("loose jobs and a deployment go to a workflow that has no jobs, and a deployment never to a pipeline", async () => {
  const { build, problems } = sourcesOf("github", "DeployEnvironment, GoCI, Job, Workflow");
  const jobs = `export const ci = GoCI({ lintCommand: null });
    export const pack = new Job({ runsOn: "ubuntu-latest", steps: [{ run: "./pack" }] });
    export const live = DeployEnvironment({ name: "live", deployScript: "./deploy", needs: [pack] });`;
  const { files } = await build(
    `${jobs} export const release = new Workflow({ on: { push: { tags: ["v*"] } } });`,
  );
  const released = load(files["release.yml"]).jobs;
  expect(Object.keys(released).sort()).toEqual(["live-cleanup-job", "live-deploy-job", "pack"]);
  expect(released["live-deploy-job"].needs).toEqual(["pack"]);
  expect(await problems(jobs)).toEqual(
    Array(2).fill(expect.stringMatching(/^job-unused 4:.*this job deploys/)),
  );
});
