/** A workspace with members, records and write scope, for the tests of everything that judges a writer. */
import { join } from "node:path";
import { createTestWorkspace } from "chant-host/testing";
import { ROOT } from "./project.ts";
import { makeKey } from "./signing.ts";

export const BOT = "app-bot@example.com";
export const REVIEWER = "rita@example.com";

const member = (name) => ({ name, dir: name, kind: "design" });

export const STUDIO = {
  name: "studio",
  schema: 1,
  pins: [{ package: "@acme/classes", version: "1.0.0" }],
  members: [member("app"), member("lib"), member("docs")],
  records: [{ kind: "decisions/decision.kind.mjs" }, { kind: "work/work.kind.mjs" }],
  writeScope: {
    agent: {
      records: { decision: ["new", "review"] },
      protected: ["app/ops/guard", { path: "app/package.json", except: ["version", "/scripts/test"] }],
    },
    reviewer: { members: ["docs"], records: { decision: ["review"] } },
  },
  agents: [
    { name: "app", member: "app", principals: [BOT] },
    { name: "wide", members: ["app", "lib"] },
  ],
};

export const APP_PACKAGE = { name: "app", version: "1.0.0", scripts: { start: "node .", test: "true" } };

export function recordText(fields) {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join("\n")}\n---\n`;
}

export const PROPOSAL = {
  schema: 1,
  title: "Pick a queue",
  state: "proposed",
  area: "app",
  source: { via: "cli" },
  question: "Which queue?",
  options: [{ id: "a", label: "SQS", how: "Use SQS", tradeoff: "Ties us to AWS" }],
  choice: null,
  rejected: [],
  supersedes: [],
  evidence: [],
  decided_by: null,
  decided_on: null,
  reviews: [],
  constrains: ["member:app"],
};

export const DECIDED = {
  state: "decided",
  choice: { option: "a", reason: "It is there" },
  decided_by: "dana",
  decided_on: "2026-01-05",
};

export const decision = (id, fields = {}) => ({
  [`decisions/${id}-queue.md`]: recordText({ id, ...PROPOSAL, ...fields }),
});

export const workItem = (id, fields = {}) => ({
  [`work/${id}-task.md`]: recordText({
    schema: 1,
    id,
    title: "A task",
    state: "open",
    implements: [],
    needs: [],
    constrains: ["member:app"],
    evidence: [],
    opened_on: "2026-01-05",
    source: { via: "cli" },
    supersedes: [],
    ...fields,
  }),
});

const CLASSES_PACKAGE = {
  "node_modules/@acme/classes/package.json": {
    name: "@acme/classes",
    version: "1.0.0",
    exports: { "./workspace-principals": "./classes.json" },
  },
  "node_modules/@acme/classes/classes.json": {
    schema: 1,
    classes: [{ name: "reviewer", description: "outside reviewers", role: "review" }],
  },
};

/** Everything is committed on `main`, and the branch `change` is checked out. */
export function createStudio({ declaration = {}, files = {}, ...rest } = {}) {
  const workspace = createTestWorkspace({
    declaration: { ...STUDIO, ...declaration },
    copy: { decisions: join(ROOT, "kinds/records/decisions"), work: join(ROOT, "kinds/records/work") },
    files: {
      ".gitignore": "node_modules\n",
      ".chant/trust.json": { schema: 1, roles: { review: [REVIEWER] } },
      "app/main.js": "main\n",
      "app/package.json": APP_PACKAGE,
      "lib/a.js": "one\ntwo\nthree\nfour\nfive\n",
      "docs/guide.md": "guide\n",
      ...decision("d-001"),
      ...CLASSES_PACKAGE,
      ...files,
    },
    git: true,
    ...rest,
  });
  workspace.git("switch", "--quiet", "--create", "change");
  return workspace;
}

/** Commits everything as that author. `key` signs the commit. */
export function commitAs(workspace, email, files, { message = "Change", key = undefined } = {}) {
  workspace.write(files);
  workspace.git("add", "--all");
  const signing = key
    ? ["-c", "gpg.format=ssh", "-c", `user.signingkey=${key}`, "-c", "commit.gpgsign=true"]
    : [];
  workspace.git(
    ...signing,
    "-c",
    `user.email=${email}`,
    "commit",
    "--quiet",
    "--allow-empty",
    "--message",
    message,
  );
  return workspace.git("rev-parse", "HEAD");
}

/** A new ssh key, and the line that lists it in a signers file. */
export function createSigner(principal) {
  const { file, line } = makeKey();
  return { key: file, line: line(principal) };
}

export async function checkChanges(workspace, input = {}) {
  const range = input.staged ? {} : { changes: "main...HEAD" };
  return (await workspace.host.run("workspace check", { ...range, ...input })).data;
}

/** Each write scope finding, as its code and path. */
export function refusalsOf(document) {
  return document.scope.findings.map(({ code, path }) => (path === null ? code : `${code} ${path}`));
}
