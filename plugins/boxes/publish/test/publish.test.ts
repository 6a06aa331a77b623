import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { ROOT } from "../../../../test/support/project.ts";

const BY = "github:ines";
const members = (publisher) => [
  { name: "kiln", dir: "kiln", kind: "design", box: { publisher } },
  { name: "steward", dir: "steward", kind: "design", box: { factory: { builds: ["kiln"] } } },
  { name: "lib", dir: "lib", kind: "design" },
];

function withPublish(workspace) {
  const publish = async (input = {}) =>
    (await workspace.host.run("workspace box publish", { member: "kiln", item: "W-014", by: BY, ...input }))
      .data;
  return { ...workspace, publish };
}

const workspace = withPublish(
  createTestWorkspace({
    declaration: { members: members("false"), identity: { attribution: "identified" } },
    git: true,
  }),
);

/** The publisher comes from the working tree, so none of these is committed. */
function publishWith(script, input = {}, publisher = "sh publisher.sh") {
  workspace.write({
    "publisher.sh": script,
    "chant.workspace.json": { name: "test", schema: 1, members: members(publisher) },
  });
  return workspace.publish(input);
}

const answering = (answer) => `echo '${JSON.stringify({ ok: true, ...answer })}'`;
const commitWith = (...trailers) =>
  workspace.git("commit-tree", "HEAD^{tree}", "-m", "Apply", "-m", trailers.join("\n"));
const TIP = "a".repeat(40);
const TRAILERS = [
  "chant-record: task:W-014",
  `Chant-Applied-By: ${BY}`,
  "Chant-Applied-At: 2031-03-04T09:30:00Z",
  `Chant-Applied-Commit: ${TIP}`,
];
const RECORDS = { item: undefined, records: true };

test("the publisher gets its words, the request and the contract's number, and its last object is the answer", async () => {
  const commit = commitWith(...TRAILERS);
  const pullRequest = { url: "https://example.com/1", number: 1, branch: "b", base: "main" };
  const script = `printf '[%s]' "$CHANT_PUBLISH_CONTRACT" "$@" > seen; cat > request
    echo '{"ok": false}'; ${answering({ commit, pullRequest, "x-n": 1 })}; printf '[1]\\r\\n{"half\\ndone'`;
  const data = await publishWith(
    script,
    { by: ` ${BY} `, head: "ines/kiln" },
    `sh publisher.sh "a b" $HOME ~ c\\ d`,
  );
  await assertMatchesSchema("box-publish", data);
  expect(data).toMatchObject({
    ...{
      action: "item",
      by: BY,
      commit,
      records: [],
      pullRequest,
      pushed: null,
      local: null,
      answer: { "x-n": 1 },
    },
    applied: { by: BY, at: "2031-03-04T09:30:00Z", commit: TIP },
  });
  expect(workspace.read("seen")).toBe("[1][a b][$HOME][~][c d]");
  expect(workspace.read("request")).toMatch(/^[^\n]+\n$/);
  expect(JSON.parse(workspace.read("request"))).toEqual({
    ...{
      contract: 1,
      action: "item",
      member: "kiln",
      item: "W-014",
      by: BY,
      head: "ines/kiln",
      dryRun: false,
    },
    workspace: { root: workspace.root },
    factory: expect.objectContaining({ builds: ["kiln"], publish: null }),
  });
});

test("under an agent session, the commit must name it", async () => {
  const publish = async (...trailers) => {
    await publishWith(answering({ commit: commitWith(...TRAILERS, ...trailers) }));
    const env = { CHANT_AGENT: "builder" };
    return (await workspace.chant(`workspace box publish kiln W-014 --by ${BY}`, { env })).json();
  };
  expect((await publish("Chant-Agent: other")).error).toMatchObject({
    code: "publish-unrecorded",
    message: expect.stringContaining("Chant-Agent: builder"),
  });
  expect((await publish("Chant-Agent: builder")).error).toBeUndefined();
});

test("a dry run needs nobody, and no commit", async () => {
  expect(await publishWith(answering({}), { by: undefined, dryRun: true })).toMatchObject({
    by: null,
    commit: null,
    applied: null,
  });
});

test.each([
  ["publish-refused", "echo 'not built' >&2; exit 2", /^not built$/],
  ["publish-failed", "seq 9000 >&2; exit 1", /^[^]{1996}9000$/],
  ["publish-failed", "kill -9 $$", /was killed/],
  ["publish-failed", "trap '' PIPE; yes; sleep 60", /printing too much/],
  ["publish-answer-invalid", "", /no line/],
  ["publish-answer-invalid", "printf 'rubbish \\377\\000 {'", /no line/],
  ["publish-answer-invalid", "printf '{\\n\"ok\": true\\n}\\n'", /no line/],
  ["publish-answer-invalid", answering({ ok: false }), /ok/],
  ["publish-answer-invalid", answering({}), /no "commit"/],
  ["publish-answer-invalid", answering({ commit: "HEAD" }), /full commit id/],
  [
    "publish-answer-invalid",
    answering({ commit: TIP, pullRequest: { url: "http://a", number: 1, branch: "b", base: "c" } }),
    /https/,
  ],
  [
    "publish-answer-invalid",
    `echo '{"ok":true,"x-deep":${"[".repeat(9000)}${"]".repeat(9000)}}'`,
    /nest|deep/,
  ],
  ["publish-unrecorded", answering({ commit: TIP }), /not in this repository/],
  [
    "publish-unrecorded",
    answering({ commit: workspace.git("rev-parse", "HEAD^{tree}") }),
    /not in this repository/,
  ],
  ["publish-unrecorded", answering({ commit: workspace.git("rev-parse", "HEAD") }), /Record.*By.*At.*Commit/],
])("%s, case %#", async (code, script, message) => {
  await expect(publishWith(script)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
    location: { file: "chant.workspace.json" },
  });
});

test.each([
  [0, "Chant-Record: task:W-0140"],
  [1, "Chant-Applied-By: github:Ines"],
  [2, "Chant-Applied-At: 2031-13-45"],
  [3, "Chant-Applied-Commit: aaaaaaa"],
])("trailer %i is not %s", async (index, wrong) => {
  const commit = commitWith(...TRAILERS.with(index, wrong));
  await expect(publishWith(answering({ commit }))).rejects.toMatchObject({
    code: "publish-unrecorded",
    message: expect.stringMatching(`trailers: ${wrong.split(" ")[0]}[^;]*$`),
    document: { member: "kiln", action: "item", item: "W-014", answer: { commit } },
  });
});

test("each published record needs its trailer, under its own kind", async () => {
  const commit = commitWith("Chant-Record: decision:d-1", "Chant-Record: work:d-2");
  const records = ["d-1", "d-2"].map((id) => ({ kind: "decision", id, path: `${id}.md` }));
  const publish = (amount) => publishWith(answering({ commit, records: records.slice(0, amount) }), RECORDS);
  await expect(publish(0)).rejects.toMatchObject({ code: "publish-answer-invalid" });
  expect(await publish(1)).toMatchObject({
    action: "records",
    item: null,
    applied: null,
    records: [{ id: "d-1", title: null }],
  });
  await expect(publish(2)).rejects.toThrow("Chant-Record: decision:d-2");
});

test.each([
  ["write-usage-invalid", { item: undefined }],
  ["write-usage-invalid", { records: true }],
  ["write-usage-invalid", { item: "../x" }],
  ["write-usage-invalid", { by: undefined }],
  ["write-usage-invalid", { by: `${BY}\nChant-Agent: x` }],
  ["write-usage-invalid", { head: "kiln" }],
  ["publish-member-unknown", { member: "klin" }],
  ["publish-none", { member: "steward" }],
  ["publish-none", { member: "lib" }],
  ["principal-unidentified", { by: "ines" }],
  ["publish-failed", { publisher: "sh 'publisher.sh" }],
  ["publish-failed", { publisher: "./absent" }],
  ["publish-failed", { publisher: "''" }],
])("%s for %j, with nothing run", async (code, { publisher, ...input }: any) => {
  await expect(publishWith("touch ran", input, publisher)).rejects.toMatchObject({ code });
  expect(workspace.exists("ran")).toBe(false);
});

test("a publisher that hangs is stopped, with what it started", async () => {
  const hanging = createTestWorkspace({
    declaration: { members: members(`sh -c "trap '' TERM; sleep 60 & echo pushing >&2; wait"`) },
    hostConfig: { plugins: { publish: { timeoutSeconds: 0.5 } } },
    git: true,
  });
  const result = await hanging.chant(`workspace box publish kiln W-014 --by ${BY}`);
  expect([result.exitCode, result.json()]).toMatchObject([
    1,
    {
      contract: 1,
      item: "W-014",
      error: { code: "publish-failed", message: "the publisher was stopped after 0.5 s: pushing" },
    },
  ]);
});

test("the example publisher applies an item once, refuses a conflict, and commits only records", async () => {
  const example = withPublish(
    createTestWorkspace({ declaration: null, copy: { ".": join(ROOT, "docs/examples/box") }, git: true }),
  );
  const [tip] = ["W-014", "W-015"].map((item) => {
    example.git("switch", "--quiet", "--create", `chant/work/${item}`, "main");
    return example.commit("Build", { "kiln/glaze.txt": item });
  });
  example.git("switch", "--quiet", "main");
  expect((await example.publish()).applied).toMatchObject({ by: BY, commit: tip });
  for (const item of ["W-014", "W-015", "W-016"])
    await expect(example.publish({ item })).rejects.toMatchObject({ code: "publish-refused" });
  expect([example.read("kiln/glaze.txt"), example.git("status", "--porcelain")]).toEqual(["W-014", ""]);

  example.write({ "decisions/d-1-café.md": '---\nid: "d-1"\n---\n', "notes.txt": "mine" });
  expect((await example.publish(RECORDS)).records).toMatchObject([
    { kind: "decision", id: "d-1", path: "decisions/d-1-café.md" },
  ]);
  expect(example.git("status", "--porcelain")).toBe("?? notes.txt");
  const { data } = await example.host.run("workspace status", { env: "box" });
  expect(data.members[0].box.publisher).toBe("node tools/publish.mjs");
});
