/** A workspace with the stock record kinds, for the tests of records, work and intent. */
import { join } from "node:path";
import { createTestWorkspace } from "chant-host/testing";
import { ROOT } from "./project.ts";

const KIND_FILES = {
  decisions: "decision.kind.mjs",
  work: "work.kind.mjs",
  answers: "answer.kind.mjs",
  sessions: "session.kind.mjs",
};

/** Options for `createTestWorkspace` or `testCheck`. */
export function withKinds(dirs, { declaration = {}, files = {}, ...rest } = {}) {
  return {
    declaration: {
      members: [{ name: "app", dir: "app", kind: "design" }],
      records: dirs.map((dir) => ({ kind: `${dir}/${KIND_FILES[dir]}` })),
      ...declaration,
    },
    copy: Object.fromEntries(dirs.map((dir) => [dir, join(ROOT, "kinds/records", dir)])),
    files: { "app/main.js": "main\n", ...files },
    ...rest,
  };
}

export function createArchive(dirs = ["decisions"], options = {}) {
  return createTestWorkspace(withKinds(dirs, { git: true, ...options }));
}

/** Runs `workspace <command>` in process, with `stdin` as JSON on its input. */
export async function run(workspace, command, input = {}, stdin = undefined) {
  const terminal = { readInput: async () => JSON.stringify(stdin) };
  return (await workspace.host.run(`workspace ${command}`, input, { terminal })).data;
}

export const create = (workspace, fields, input = {}) =>
  run(workspace, "records new", { kind: "decision", from: "-", ...input }, fields);

export const amend = (workspace, id, fields, input = {}) =>
  run(workspace, "records amend", { id, kind: "decision", set: "-", ...input }, fields);

export const review = (workspace, id, by, input = {}) =>
  run(workspace, "records review", { id, by, verdict: "agree", ...input });

/** A kind's listed records, by id, or by path where there is none. */
export async function listed(workspace, kind = "decision", input = {}) {
  const { records } = await run(workspace, "records", { kind, ...input });
  return Object.fromEntries(records.toReversed().map((record) => [record.id ?? record.path, record]));
}

export const codesOf = (reasons) => reasons.map(({ code }) => code);
