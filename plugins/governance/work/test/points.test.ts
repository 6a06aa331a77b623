import { expect, test } from "@jest/globals";
import { ledgerService } from "chant-host/contracts/ledger";
import { assertMatchesSchema, testCheck } from "chant-host/testing";
import { testWith } from "../../../../test/support/project.ts";
import { amend, createArchive, run, withKinds } from "../../../../test/support/records.ts";
import { makeKey } from "../../../../test/support/signing.ts";

const quorum = { kind: "quorum", count: 2, roles: ["lead"] };
const ship = {
  title: "Ship it?",
  question: { type: "noul", instructions: "Say whether to ship." },
  inputs: { item: "The item" },
  deciders: [{ kind: "model" }, quorum],
};
const pointsFile = (point) => ({ "answers/points.json": { points: { ship: point } } });
const files = {
  ...pointsFile(ship),
  ".chant/trust.json": { schema: 1, roles: { lead: ["kim", "lee", "bot", "asker"], agent: ["bot"] } },
};

const ask = (workspace, item, point = "ship") =>
  run(workspace, "points ask", { point, inputs: "-", by: "asker" }, { item });
const answer = (workspace, id, value, by = ["kim", "lee"], rest = {}) =>
  run(workspace, "points answer", { id, answer: value, by, ...rest });

test("a question is asked once, and answered by a quorum of people who hold the role", async () => {
  const workspace = createArchive(["answers"], { files });
  const asked = await ask(workspace, "W-001");
  await assertMatchesSchema("points-write", asked);
  expect(asked.id).toBe(`ship-${asked.question.inputs_hash.slice(0, 12)}`);
  expect(await ask(workspace, "W-001")).toMatchObject({
    id: asked.id,
    path: asked.path,
    reused: true,
    written: false,
  });
  await expect(ask(workspace, "W-001", "sail")).rejects.toMatchObject({ code: "point-unknown" });

  workspace.write(pointsFile({ ...ship, deciders: [{ kind: "quorum", count: 1 }] }));
  await expect(
    answer(workspace, asked.id, "yes", ["kim", "KIM", "bot", "asker", "max"]),
  ).rejects.toMatchObject({ code: "quorum-not-met" });
  await expect(answer(workspace, asked.id, "maybe")).rejects.toMatchObject({ code: "answer-not-candidate" });

  const answered = await answer(workspace, asked.id, "yes", ["kim", "lee", "max"], {
    note: "Fine",
    relayedBy: "hud",
  });
  await assertMatchesSchema("points-write", answered);
  expect(answered.question).toMatchObject({
    state: "answered",
    answer: true,
    answered_by: ["kim", "lee"],
    decider: quorum,
    note: "Fine",
    relayed_by: "hud",
  });
  await expect(answer(workspace, asked.id, "no")).rejects.toMatchObject({ code: "record-closed" });
});

test("a model stays the decider only if people confirm its proposal", async () => {
  const workspace = createArchive(["answers"], { files });
  const { id } = await ask(workspace, "W-001");
  const model = { kind: "model", model: "small" };
  await amend(
    workspace,
    id,
    { state: "proposed", answer: true, decider: model, escalations: [] },
    { kind: "answer" },
  );
  expect((await answer(workspace, id, "true", undefined, { dryRun: true })).question.decider).toEqual(model);
  expect((await answer(workspace, id, "no")).question).toMatchObject({
    answer: false,
    decider: quorum,
    escalations: [{ ...model, answer: true }],
  });
});

test("a question on the ledger outranks the tree's, and is answered there under the same rules", async () => {
  const workspace = createArchive(["answers"], {
    files: {
      ...files,
      ".chant/trust.json": { schema: 1, roles: { lead: ["kim", "lee", "ci"], runner: ["ci"] } },
    },
    declaration: { writeScope: { runner: { records: { answer: ["new"] } } } },
  });
  const { id, path } = await ask(workspace, "W-001");
  const [asked, kept] = [workspace.read(path), `_answers/answer/${id}.md`];
  const ledger = await workspace.host.resolve(ledgerService);
  await ledger.write({ message: "Ask", changes: [{ path: kept, mode: "put", record: {}, text: asked }] });

  await expect(answer(workspace, id, "yes", ["kim", "ci"])).rejects.toMatchObject({
    code: "write-scope-kind",
  });
  await answer(workspace, id, "no", undefined, { dryRun: true });
  expect(await answer(workspace, id, "yes")).toMatchObject({ path: kept, onLedger: true, written: true });
  expect(workspace.git("show", `chant/lifecycle:${kept}`)).toContain("answer: true");
  expect(workspace.read(path)).toBe(asked);

  workspace.write({ [path]: null });
  expect(await ask(workspace, "W-001")).toMatchObject({ reused: true, question: { state: "answered" } });
  await expect(answer(workspace, id, "no")).rejects.toMatchObject({ code: "record-closed" });
});

test("with no answer kind there is nothing to answer", async () => {
  await expect(answer(createArchive(), "ship-0", "yes")).rejects.toMatchObject({ code: "points-undeclared" });
});

const withPoints = (given) => withKinds(["answers"], { files: given });
testCheck(test, "WSP116", {
  passing: [{ name: "the stock points file", ...withPoints({}) }],
  failing: [
    {
      name: "no file",
      ...withPoints({ "answers/points.json": null }),
      findings: [{ message: /none is there/ }],
    },
    {
      name: "no quorum last",
      ...withPoints(pointsFile({ ...ship, deciders: [quorum, { kind: "model" }] })),
      findings: [{ file: "answers/points.json", message: /must be a quorum/ }],
    },
  ],
});

testWith("ssh-keygen")("an agent passes on only an answer that its answerers have sealed", async () => {
  const keys = { kim: makeKey(), lee: makeKey() };
  const signers = Object.entries(keys).map(([name, key]) => key.line(name));
  const workspace = createArchive(["answers"], {
    files: { ...files, ".chant/allowed_signers": signers.join("\n") },
  });
  const declaration = JSON.parse(workspace.read("chant.workspace.json"));
  const members = [...declaration.members, { name: "desk", dir: "desk", kind: "design" }];
  workspace.commit("Add an agent", {
    "chant.workspace.json": { ...declaration, members, agents: [{ name: "clerk", member: "desk" }] },
  });
  const { id } = await ask(workspace, "W-001");
  const relay = async (...signedBy) => {
    const options = signedBy.map((name) => ` --sign ${keys[name].file}`).join("");
    const command = `workspace points answer ${id} --answer yes --by kim --by lee${options}`;
    return (await workspace.chant(command, { env: { CHANT_AGENT: "clerk" } })).json();
  };
  expect((await relay()).error.code).toBe("write-scope-impersonation");
  expect((await relay("kim")).error.code).toBe("write-usage-invalid");
  expect((await relay("kim", "kim")).error.message).toContain('speak for "lee"');
  const { path } = await relay("kim", "lee");

  const isAccepted = async (edit) => {
    workspace.write({ [path]: edit(workspace.read(path)) });
    workspace.git("add", "--all");
    return (await workspace.chant("workspace check --staged --as clerk")).exitCode === 0;
  };
  expect(await isAccepted((text) => text)).toBe(true);
  expect(await isAccepted((text) => text.replace("answer: true", "answer: false"))).toBe(false);
});
