import { expect, test } from "@jest/globals";
import { load } from "js-yaml";
import { sourcesOf } from "../../../../test/support/builds.ts";

const { build, problems } = sourcesOf(
  "github",
  "always, branch, Checkout, contains, Expression, failure, fromJSON, github, Job, matrix, needs, runner, Step, steps, tag, Workflow",
);
const WORKFLOW = 'export const ci = new Workflow({ on: "push" });\n';
const jobWith = (props) => `${WORKFLOW}export const job = new Job({ runsOn: "linux", ${props} });`;
const jobOf = async (props) => load((await build(jobWith(props))).output).jobs.job;

test("GitHub's keys are respelt, and the user's names are left alone", async () => {
  const job = await jobOf(`timeoutMinutes: 5, env: { DB_HOST: "a", apiUrl: "b" }, name: null,
    strategy: { failFast: false, matrix: { nodeVersion: [22] } },
    steps: [
      new Step({ uses: "actions/cache@v4", with: { restoreKeys: "k", enableCrossOsArchive: true, GH_TOKEN: "t" }, continueOnError: true }),
      { uses: "acme/deploy@v1", with: { apiToken: "t" } },
      Checkout({ fetchDepth: 0 }).step,
    ]`);
  expect(job).toEqual({
    "runs-on": "linux",
    "timeout-minutes": 5,
    env: { DB_HOST: "a", apiUrl: "b" },
    strategy: { "fail-fast": false, matrix: { nodeVersion: [22] } },
    steps: [
      {
        uses: "actions/cache@v4",
        with: { "restore-keys": "k", enableCrossOsArchive: true, GH_TOKEN: "t" },
        "continue-on-error": true,
      },
      { uses: "acme/deploy@v1", with: { apiToken: "t" } },
      { name: "Checkout", uses: "actions/checkout@v4", with: { "fetch-depth": 0 } },
    ],
  });
});

test.each([
  ['github.refName.eq("it\'s")', "github.ref_name == 'it''s'"],
  ["branch('main').and(always())", "github.ref == 'refs/heads/main' && always()"],
  [
    "failure().or(tag('v')).and(runner.os.ne('Linux'))",
    "(failure() || startsWith(github.ref, 'refs/tags/v')) && runner.os != 'Linux'",
  ],
  ["contains(matrix('os'), 'mac').not()", "!(contains(matrix.os, 'mac'))"],
  ["fromJSON(needs('smokeTest').outputs('ok'))", "fromJSON(needs.smoke-test.outputs.ok)"],
  ["steps('a').outputs('b c')", "steps.a.outputs['b c']"],
  ["fromJSON(github.event.toString())", "fromJSON(github.event)"],
  ["github.ref.eq(`refs/{${github.actor}}`)", "github.ref == format('refs/{{{0}}}', github.actor)"],
  ["new Expression(`${github.actor} == 'a'`)", "github.actor == 'a'"],
])("the expression %s", async (source, text) => {
  const job = await jobOf(
    `if: ${source}, needs: "smokeTest", strategy: { matrix: { os: ["a"] } }, steps: [{ id: "a", run: "b" }] });
    export const smokeTest = new Job({ runsOn: "linux", outputs: { ok: "1" }`,
  );
  expect(job.if).toBe(`\${{ ${text} }}`);
});

test("each further workflow is a file, and a job goes only where it is listed", async () => {
  const { output, files } = await build(`${WORKFLOW}
    export const free = new Job({ runsOn: "linux" });
    export const listed = new Job({ runsOn: "linux" });
    export const nightlyRun = new Workflow({ on: { schedule: [{ cron: "0 3 * * *" }] }, jobs: { longTests: listed } });`);
  expect(output).toBe("on: push\n\njobs:\n  free:\n    runs-on: linux\n");
  expect(Object.keys(load(files["nightly-run.yml"]).jobs)).toEqual(["long-tests"]);
});

test.each([
  [jobWith("timeout: 5"), "property-unknown 3:47 job.timeout"],
  [jobWith("needs: ['tests']"), 'this workflow has no job "tests"'],
  [jobWith("steps: [{ name: 'a' }]"), 'job.steps[0]: the required property "run" is missing'],
  [jobWith("steps: [Checkout({})]"), "can't write this Checkout composite"],
  [jobWith("permissions: { contents: 'reed' }"), '"reed" is not allowed here'],
  [`${WORKFLOW}export const job = new Job({});`, 'the required property "runs-on" is missing'],
  [
    "export const ci = new Workflow({ on: { pull: {} }, jobs: { a: { runsOn: 'x' } } });",
    "property-unknown 2:40 ci.on.pull",
  ],
  ["export const job = new Job({ runsOn: 'x' });", "this job is in no workflow"],
  [WORKFLOW, "this workflow has no jobs"],
  [
    jobWith("if: `${github.ref} == 'a'`"),
    "expression-invalid 3:47 job.if: text outside ${{ }} makes this condition always true",
  ],
  [jobWith("if: \"github.ref = 'a'\""), "GitHub can't read this expression"],
  [jobWith("if: 'secrets.A'"), "`if` can't read secrets"],
  [jobWith("name: '${{ gitub.ref }}'"), "Unrecognized named-value"],
  [jobWith("name: '${{ github.ref'"), "is never closed"],
  [jobWith("name: needs('other').outputs('a')"), 'needs has no "other"'],
  [jobWith("name: matrix('os'), strategy: { matrix: { node: [1] } }"), 'matrix has no "os"'],
  [jobWith("steps: [{ run: `${steps('a').outputs('b')}` }]"), 'job.steps[0].run: steps has no "a"'],
  [jobWith("timeoutMinutes: '5'"), "must be a number"],
  [jobWith("needs: 'job'"), "GHA019 3:47 job.needs: job -> job is a cycle"],
  [jobWith("strategy: { matrix: { os: [] } }"), "GHA009"],
])("%s", async (source, expected) => {
  expect(await problems(source)).toEqual([expect.stringContaining(expected)]);
});

test("an id that is made kebab-case is rewritten wherever an expression names it, and an `id` stays", async () => {
  const { output } = await build(`export const ci = new Workflow({
    on: { workflowCall: { outputs: { tag: { value: "\${{ jobs.buildImage.outputs.tag }}" } } } },
    jobs: {
      buildImage: { runsOn: "linux", outputs: { tag: "1" } },
      other: { id: "signImage", runsOn: "linux" },
      ship: { runsOn: "linux", needs: ["buildImage", "signImage"], if: "needs['buildImage'].result == 'needs.buildImage'",
        steps: [{ run: "echo needs.buildImage \${{ needs.buildImage.outputs.tag }} \${{ needs.signImage.result }}" }] },
    } });`);
  const { on, jobs } = load(output);
  expect(on.workflow_call.outputs.tag.value).toBe("${{ jobs.build-image.outputs.tag }}");
  expect(jobs.ship).toMatchObject({
    needs: ["build-image", "signImage"],
    if: "needs['build-image'].result == 'needs.buildImage'",
    steps: [
      { run: "echo needs.buildImage ${{ needs.build-image.outputs.tag }} ${{ needs.signImage.result }}" },
    ],
  });
});

test("the output file gets the workflow of its name, whichever comes first", async () => {
  const source = `const jobs = { a: { runsOn: "linux" } };
    export const audit = new Workflow({ name: "Audit", on: "push", jobs }), ci = new Workflow({ name: "CI", on: "push", jobs });`;
  const named = await build(source, {}, { output: "out/ci.yml" });
  expect([load(named.output).name, Object.keys(named.files), named.warnings]).toEqual([
    "CI",
    ["audit.yml"],
    [],
  ]);
  expect((await build(source, {}, { output: "out/all.yml" })).warnings).toMatchObject([
    { ruleId: "output-ambiguous" },
  ]);
});

test("a null in a matrix is a value", async () => {
  expect((await jobOf("strategy: { matrix: { flag: [null, 1] } }")).strategy.matrix.flag).toEqual([null, 1]);
});

test("the inputs of the Pages actions are snake_case", async () => {
  const { steps } = await jobOf(
    'steps: [{ uses: "actions/deploy-pages@v4", with: { artifactName: "site" } }]',
  );
  expect(steps[0].with).toEqual({ artifact_name: "site" });
});

test("a test that is written as text is refused, and other text is quoted", async () => {
  await expect(jobOf(`if: branch("main").and("github.event_name == 'push'")`)).rejects.toThrow("always true");
  expect((await jobOf('name: branch("main").and("live").or("preview")')).name).toContain(
    "&& 'live' || 'preview'",
  );
});

test("a job's old name is refused where all of needs is looked into", async () => {
  const gate = (id, name) => `export const ci = new Workflow({ on: "push", jobs: {
    unitTests: { ${id} runsOn: "linux" },
    gate: { runsOn: "linux", needs: ["unitTests"], env: { ALL: "\${{ toJSON(needs) }}" }, steps: [{ run: "jq .${name}" }] } } });`;
  expect(await problems(gate("", "unitTests"))).toEqual([expect.stringMatching(/^reference-invalid/)]);
  expect(load((await build(gate('id: "unitTests",', "unitTests"))).output).jobs).toHaveProperty("unitTests");
  expect(load((await build(gate("", "unit-tests"))).output).jobs).toHaveProperty("unit-tests");
});

test("a called workflow keeps its file's name, or the call is refused", async () => {
  const calling = (file) => `
    export const app = new Workflow({ on: "push", jobs: { a: { uses: "./.github/workflows/build_image.yaml" } } });
    export const buildImage = new Workflow({ ${file} on: "workflow_call", jobs: { a: { runsOn: "linux" } } });`;
  expect(Object.keys((await build(calling('file: "build_image.yaml",'))).files)).toEqual([
    "build_image.yaml",
  ]);
  expect(await problems(calling(""))).toEqual([expect.stringMatching(/^reference-invalid/)]);
  expect(await problems(calling('file: "../a.yml",'))).toContainEqual(expect.stringMatching(/^name-invalid/));
});

test("a whole event in a script is an outsider's text", async () => {
  const { warnings } = await build(jobWith("steps: [{ run: \"echo '${{ toJSON(github.event) }}'\" }]"));
  expect(warnings).toMatchObject([{ ruleId: "GHA036" }]);
});
