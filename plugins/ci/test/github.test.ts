import { expect, test } from "@jest/globals";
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
])("no tag is made, even for a commit that passed: %s", async (_name, script, code) => {
  const { forge, workspace, remote, push, tick } = await setUp({
    hostConfig: { plugins: { ci: { maxWaitSeconds: 59 } } },
  });
  workspace.commit("Next");
  push();
  forge.script = [[200, {}, { total_count: 4, check_runs: PASSING }], ...script];
  await expect(tick()).rejects.toMatchObject({ code });
  expect([forge.requests.length, remote("tag")]).toEqual([script.length + 1, ""]);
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
