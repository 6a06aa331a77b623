import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { addRemote } from "../../../../test/support/ledger.ts";

const MESSAGE = "-m Publish -m 'Chant-Record: work:W-1'";
const RECORDS = '[{"kind":"work","id":"W-1","path":"W-1.md"}]';

async function publishAsAgent(makeCommit, hooks = {}, push = "git push") {
  const workspace = createTestWorkspace({
    git: true,
    declaration: { members: [{ name: "kiln", dir: "kiln", kind: "design", box: { publisher: "sh go.sh" } }] },
    files: {
      "go.sh": `set -e; ${makeCommit}; ${push} -q origin "$commit:refs/heads/offer"
        echo '{"ok":true,"records":${RECORDS},"commit":"'$commit'"}'`,
      ...hooks,
    },
  });
  addRemote(workspace);
  workspace.commit("A person's");
  workspace.git("config", "user.name", "Builder");
  workspace.git("config", "user.email", "builder@example.com");
  workspace.git("config", "core.hooksPath", "hooks");
  for (const path of Object.keys(hooks)) chmodSync(join(workspace.root, path), 0o755);
  const env = { CHANT_AGENT: "builder" };
  const result = await workspace.chant("workspace box publish kiln --records --by github:ines", { env });
  return { workspace, error: result.json().error, offered: workspace.git("ls-remote", "origin", "offer") };
}

test.each([
  ["a commit that skips hooks", `git commit -q --no-verify --allow-empty ${MESSAGE}`],
  [
    "a merge",
    `git merge -q --no-ff ${MESSAGE} $(git commit-tree -p HEAD -m Built -m 'Chant-Agent: builder' 'HEAD^{tree}')`,
  ],
  [
    "a commit that names it already",
    `git commit -q --allow-empty -m Publish -m 'Chant-Agent: builder\nChant-Record: work:W-1'`,
  ],
])("%s names the session once", async (_name, command) => {
  const { workspace, error } = await publishAsAgent(`${command}; commit=$(git rev-parse HEAD)`);
  expect(error).toBeUndefined();
  expect(workspace.git("log", "-1", "--format=%(trailers:key=Chant-Agent)", "origin/offer")).toBe(
    "Chant-Agent: builder",
  );
});

test.each(["git push", "git push --no-verify"])(
  "a commit that no hook could mark is not sent by %s",
  async (push) => {
    const unmarked = `commit=$(git commit-tree -p HEAD ${MESSAGE} 'HEAD^{tree}')`;
    const { error, offered } = await publishAsAgent(unmarked, {}, push);
    expect([error.message, offered]).toEqual([expect.stringContaining("Chant-Agent: builder"), ""]);
  },
);

test("the user's own hooks still run, and can refuse", async () => {
  const { workspace, error, offered } = await publishAsAgent(
    `git commit -q --allow-empty ${MESSAGE}; commit=$(git rev-parse HEAD)`,
    { "hooks/post-commit": "#!/bin/sh\ntouch committed", "hooks/pre-push": "#!/bin/sh\ncat >&2; exit 1" },
  );
  expect([workspace.exists("committed"), offered]).toEqual([true, ""]);
  expect(error.message).toContain("refs/heads/offer");
});

test.each(["git push --no-verify", "git -c core.hooksPath=/dev/null push"])(
  "%s skips the user's own hook",
  async (push) => {
    const { error, offered } = await publishAsAgent(
      `git commit -q --allow-empty ${MESSAGE}; commit=$(git rev-parse HEAD)`,
      { "hooks/pre-push": "#!/bin/sh\nexit 1" },
      push,
    );
    expect([error, offered]).toEqual([undefined, expect.stringContaining("refs/heads/offer")]);
  },
);

test("a commit that is only rebased stays its author's, and notes may be pushed", async () => {
  const { workspace, error } = await publishAsAgent(
    `git commit -q --allow-empty ${MESSAGE}; git rebase -q --force-rebase origin/main
    git notes add -m Seen; git push -q origin refs/notes/commits; commit=$(git rev-parse HEAD)`,
  );
  expect(error).toBeUndefined();
  const format = "--format=%(trailers:key=Chant-Agent,valueonly,separator=%x2C)|%s";
  expect(workspace.git("log", "-2", format, "origin/offer")).toBe("builder|Publish\n|A person's");
});
