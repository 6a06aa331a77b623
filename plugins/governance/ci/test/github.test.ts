import { expect, test } from "@jest/globals";
import { assertMatchesSchema } from "chant-host/testing";
import { PASSING, run, setUp, TOKEN } from "./support.ts";

const NOW = { "retry-after": "0" };

test("every page is read, with the documented request", async () => {
  const { forge, head, tick } = await setUp();
  const many = Array.from({ length: 196 }, (_, index) => run(100 + index, `unit (${index})`));
  forge.runs[head] = [...PASSING, ...many, run(900, "lint", "failure")];
  expect((await tick()).commits).toMatchObject([{ verdict: "fail" }]);
  expect(forge.requests.map(({ url }) => url.split("?")[1])).toEqual(
    [1, 2, 3].map((page) => `filter=all&per_page=100&page=${page}`),
  );
  expect(forge.requests[0].headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    accept: "application/vnd.github+json",
  });
});

test("a 500, a 429 and a spent limit are waited out", async () => {
  const { forge, head, tick } = await setUp();
  forge.runs[head] = PASSING;
  forge.script = [
    [500, {}],
    [429, NOW],
    [403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }],
  ];
  expect((await tick()).commits).toMatchObject([{ result: "pushed" }]);
  expect(forge.requests).toHaveLength(4);
}, 20_000);

test("a spent limit is waited out until after its reset", async () => {
  const { forge, tick } = await setUp();
  const reset = String(Math.ceil(Date.now() / 1000) + 1000);
  forge.script = [[403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset }]];
  const { remedy } = await tick().catch((error) => error);
  expect(Date.now() / 1000 + Number(/\d+/.exec(remedy)[0])).toBeGreaterThanOrEqual(Number(reset) + 1);
});

test.each([
  ["a 408 that lasts", Array(4).fill([408, NOW]), "ci-forge-failed"],
  ["a plain 403 is not repeated", [[403, {}]], "ci-forge-failed"],
  ["a 500 that lasts", Array(4).fill([500, NOW]), "ci-forge-failed"],
  ["a 429 that lasts", Array(4).fill([429, NOW]), "ci-forge-rate-limited"],
  [
    "a secondary limit asks for a minute",
    [[403, {}, { message: "You have exceeded a secondary rate limit" }]],
    "ci-forge-rate-limited",
  ],
  ["an answer of another shape", [[200, {}, { check_runs: 1 }]], "ci-forge-failed"],
])("a commit that can't be read gets no tag, and the others do: %s", async (_name, script, code) => {
  const { forge, workspace, remote, push } = await setUp({
    hostConfig: { plugins: { ci: { maxWaitSeconds: 59 } } },
  });
  const next = workspace.commit("Next");
  push();
  forge.script = [[200, {}, { total_count: 4, check_runs: PASSING }], ...script];
  const { data, exitCode } = await workspace.host.run("ci tick");
  await assertMatchesSchema("ci-tick", data);
  expect(data.commits).toMatchObject([{ result: "pushed" }, { verdict: "unread", error: { code } }]);
  expect([exitCode, forge.requests.length, remote("tag")]).toEqual([
    1,
    script.length + 1,
    `ci/green/${next}`,
  ]);
});

test("a tick goes on past a failure, and stops asking after three in a row or at a rate limit", async () => {
  const { forge, workspace, push, tick } = await setUp({ hostConfig: { plugins: { ci: { retries: 0 } } } });
  for (let made = 0; made < 5; made += 1) workspace.commit("More");
  push();
  const verdicts = async (...statuses) => {
    forge.requests.length = 0;
    forge.script = statuses.map((status) => [status, {}, { total_count: 0, check_runs: [] }]);
    const { commits } = await tick({ dryRun: true });
    return [commits.filter(({ verdict }) => verdict === "unread").length, forge.requests.length];
  };
  expect(await verdicts(500, 500, 200, 500, 500, 200)).toEqual([4, 6]);
  expect(await verdicts(200, 500, 500, 500)).toEqual([5, 4]);
  expect(await verdicts(200, 429)).toEqual([5, 2]);
  await expect(verdicts(401, 401, 401)).rejects.toMatchObject({ code: "ci-forge-failed" });
});

test("a run that starts between two pages is not missed", async () => {
  const { forge, head, tick } = await setUp();
  forge.runs[head] = [
    ...PASSING,
    ...Array.from({ length: 120 }, (_, index) => run(100 + index, `x${index}`)),
  ];
  forge.beforeReply = async () => {
    if (forge.requests.length === 2) forge.runs[head].push(run(900, "unit (late)", null));
  };
  expect((await tick()).commits).toMatchObject([{ verdict: "undecided" }]);
});

test("a commit with more suites than GitHub lists is not judged", async () => {
  const { forge, head, tick } = await setUp();
  const inSuites = (amount) =>
    Array.from({ length: amount }, (_, index) => run(100 + index, "lint", "success", { suite: 3 + index }));
  const others = PASSING.map((passed) => ({ ...passed, check_suite: { id: 5000 } }));
  forge.runs[head] = [run(50, "lint", "failure"), ...others, ...inSuites(998)];
  expect((await tick()).commits).toMatchObject([{ verdict: "fail" }]);
  forge.runs[head] = [run(50, "lint", "failure"), ...others, ...inSuites(999)];
  await expect(tick()).rejects.toMatchObject({ message: expect.stringContaining("1000 check suites") });
});

test("the token is never printed", async () => {
  const { forge, workspace } = await setUp();
  forge.script = [502, 401].map((status) => [status, NOW, { message: `Bad ${TOKEN}` }]);
  const settings = [
    {},
    { CHANT_FORGE_TOKEN: `${TOKEN}\nx` },
    { GITHUB_REPOSITORY: TOKEN },
    { GITHUB_API_URL: forge.url.replace("//", `//a:${TOKEN}@`) },
  ];
  for (const env of settings) {
    const { exitCode, stdout, stderr } = await workspace.chant("ci status", { env });
    expect(exitCode).toBe(1);
    expect(stderr).toContain("ci-forge-");
    expect(stdout + stderr).not.toContain(TOKEN);
  }
  expect(forge.requests).toHaveLength(2);
}, 20_000);

test("statuses that can't be read keep a commit from going green, and not from failing", async () => {
  const { forge, head, tick, remote } = await setUp();
  forge.runs[head] = PASSING;
  forge.statusPage = { total_count: 1 };
  await expect(tick()).rejects.toMatchObject({ code: "ci-forge-failed" });
  expect(remote("tag")).toBe("");

  forge.statusPage = { total_count: 0 };
  expect((await tick()).commits).toMatchObject([{ verdict: "pass" }]);

  forge.statusPage = { total_count: 1 };
  forge.runs[head] = [...PASSING, run(900, "lint", "failure", { suite: 9 })];
  expect((await tick()).commits).toMatchObject([{ verdict: "fail" }]);
  expect(remote("tag")).toContain(`ci/revoked/${head}`);
});

test.each([
  ["a namesake", "lint: { needs: build }", [], "undecided"],
  ["a named job", "style: { name: lint, needs: build }", [], "undecided"],
  ["a matrix", "unit: { needs: build, strategy: { matrix: { os: [win] } } }", [], "undecided"],
  ["a computed name", 'x: { name: "unit (${{ inputs.os }})", needs: build }', [], "undecided"],
  ["the second of two namesakes", "lint: {}, again: { name: lint, needs: lint }", ["lint"], "undecided"],
  ["the rest of a called workflow", 'x: { name: "unit (a", uses: ./x.yml }', ["unit (a / b)"], "undecided"],
  ["a file that is elsewhere", null, [], "undecided"],
  ["only jobs of no required phase", "deploy: { needs: build }, docs: { needs: build }", [], "pass"],
  ["nothing after a job that passed", "lint: {}, deploy: { needs: lint }", ["lint"], "pass"],
  [
    "nothing after a called workflow",
    'x: { name: "unit (a", uses: ./x.yml }, y: { needs: x }',
    ["unit (a / b)", "y"],
    "pass",
  ],
])("a running workflow that has yet to start %s", async (_name, jobs, passed, verdict) => {
  const { forge, head, tick } = await setUp();
  const own = passed.map((name, index) => run(20 + index, name, "success", { suite: 7 }));
  forge.runs[head] = [...PASSING, run(10, "build", null, { suite: 7 }), ...own];
  const workflow = {
    suite: 7,
    status: "in_progress",
    text: jobs && `on: push\njobs: { build: {}, ${jobs} }`,
  };
  forge.workflows[head] = [workflow];
  expect((await tick({ dryRun: true })).commits).toMatchObject([{ verdict }]);
  workflow.status = "completed";
  expect((await tick({ dryRun: true })).commits).toMatchObject([{ verdict: "pass" }]);
});

test("a re-run waits for a job that passed before, and has yet to start again", async () => {
  const { forge, head, tick } = await setUp();
  const again = { suite: 7, attempt: 2 };
  forge.runs[head] = [...PASSING, run(10, "lint", "success", { suite: 7 }), run(11, "build", null, again)];
  forge.workflows[head] = [
    { ...again, status: "in_progress", text: "jobs: { build: {}, lint: { needs: build } }" },
  ];
  expect((await tick()).commits).toMatchObject([{ verdict: "undecided" }]);
  forge.runs[head].push(run(12, "lint", "success", again));
  expect((await tick()).commits).toMatchObject([{ verdict: "pass" }]);
});
