import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { addRemote } from "../../../../test/support/ledger.ts";
import { testWith } from "../../../../test/support/project.ts";
import { tokenOf } from "../../../../test/support/secrets.ts";

const TOKEN = tokenOf("publish");
const ITEM = { item: "W-1" };
const RECORDS = { records: true };
const factory = { builds: ["kiln"], publish: { repo: "ines/kiln", branchPrefix: "built/" } };
const members = [
  { name: "kiln", dir: "kiln", kind: "design", box: { publisher: "sh publisher.sh", factory } },
];
const files = { "publisher.sh": `touch .git/ran; echo '{"ok":true}'`, "fixture.js": tokenOf("fixture") };

const publish = ({ host }, input) =>
  host.run("workspace box publish", { member: "kiln", dryRun: true, ...input });

function build(workspace, branch, ...commits) {
  workspace.git("switch", "--quiet", "--create", branch);
  for (const changed of commits) workspace.commit("Build", changed);
  workspace.git("switch", "--quiet", "main");
}

test.each([
  [
    "the history of the item's branch",
    ITEM,
    (box) => build(box, "chant/work/W-1", { a: TOKEN }, { a: null }),
  ],
  ["the factory's branch", ITEM, (box) => build(box, "built/W-1", { a: TOKEN })],
  ["an unpushed commit of HEAD", ITEM, (box) => box.commit("Oops", { a: TOKEN })],
  ["an uncommitted record", RECORDS, (box) => box.write({ a: TOKEN })],
  ["the index alone", RECORDS, (box) => [box.write({ a: TOKEN }), box.git("add", "a"), box.write({ a: "" })]],
  [
    "a record before the first commit",
    RECORDS,
    (box) => [box.git("checkout", "--quiet", "--orphan", "new"), box.write({ a: TOKEN })],
  ],
])("the publisher is not run with a secret in %s", async (_where, input, plant) => {
  const box = createTestWorkspace({ declaration: { members }, files, git: true });
  addRemote(box);
  plant(box);
  await expect(publish(box, input)).rejects.toMatchObject({
    code: "publish-withheld",
    message: expect.stringMatching(/^a holds a GitHub token on line 1/),
  });
  expect(box.exists(".git/ran")).toBe(false);
});

test.each([true, false])("what was there before stops no publish (with a remote: %s)", async (hasRemote) => {
  const box = createTestWorkspace({ declaration: { members }, files, git: true });
  if (hasRemote) addRemote(box);
  build(box, "chant/work/W-1", { "fixture.js": `${files["fixture.js"]}\nmore` });
  for (const input of [ITEM, RECORDS]) expect((await publish(box, input)).exitCode).toBe(0);
});

function boxThatPushes(script) {
  const publisher = `${script}\necho '{"ok":true}'`;
  const box = createTestWorkspace({
    declaration: { members },
    files: { ...files, "publisher.sh": publisher },
    git: true,
  });
  addRemote(box);
  box.git("config", "user.name", "Builder");
  box.git("config", "user.email", "builder@example.com");
  build(box, "spike", { a: TOKEN });
  box.git("tag", "old", "spike");
  return box;
}

const IN_A_CLONE = `url=$(git remote get-url origin); git clone -qb spike . .git/clone; cd .git/clone
  git -c user.name=B -c user.email=b@example.com commit -q --allow-empty -m More`;

test.each([
  "git push origin --tags",
  "git push --no-verify origin --all",
  "git -c core.hooksPath=/dev/null -C . push origin spike",
  "GIT_CONFIG_COUNT=0 git push origin spike",
  '"$(git --exec-path)/git" push origin spike',
  "git -c alias.send='push --no-verify' send origin spike",
  "git -c 'alias.send=!git push --no-verify' send origin spike",
  `PATH='${process.env.PATH}' git push --no-verify origin spike`,
  `git tag -a v1 -m ${TOKEN} main; PATH='${process.env.PATH}' git push --no-verify origin v1`,
  `git tag -a v1 -m ${TOKEN} main; git push origin v1`,
  "git push origin spike:a:refs/tags/file",
  `echo ${TOKEN} > b; git add b; git commit -qm New; git push origin main`,
  `${IN_A_CLONE}; git push "$url" spike`,
])("no secret leaves by %s", async (script) => {
  const box = boxThatPushes(script);
  const before = box.git("ls-remote", "origin");
  await expect(publish(box, ITEM)).rejects.toMatchObject({ code: "publish-withheld" });
  expect(box.git("ls-remote", "origin")).toBe(before);
});

test("history that only another remote has is screened, until the destination has it", async () => {
  const box = boxThatPushes("git push -q public main:offer");
  box.git("init", "--quiet", "--bare", ".git/public");
  box.git("remote", "add", "public", join(box.root, ".git/public"));
  await expect(publish(box, ITEM)).rejects.toMatchObject({
    message: expect.stringMatching(/^fixture.js holds/),
  });
  expect(box.git("ls-remote", "public")).toBe("");

  box.git("push", "--quiet", ".git/public", "main");
  await publish(box, ITEM);
  expect(box.git("ls-remote", "public")).toContain("refs/heads/offer");
});

test("a push that takes a submodule along is screened there, and runs its own hook once", async () => {
  const pushing = (content) =>
    boxThatPushes(`set -e; git init -q --bare .git/lib; git clone -q .git/lib lib
      save() { git -C lib add .; git -C lib -c user.name=B -c user.email=b@example.com commit -q --allow-empty -m More; }
      save; git -C lib switch -qC main; git -C lib push -qu origin main
      git submodule --quiet add "$PWD/.git/lib" lib; echo ${content} > lib/a; save; git commit -qam Lib
      printf '#!/bin/sh\\necho >> ../.git/hooked' > lib/.git/hooks/pre-push; chmod +x lib/.git/hooks/pre-push
      git -c protocol.file.allow=always push -q --recurse-submodules=on-demand origin main`);
  const clean = pushing("plain");
  await publish(clean, ITEM);
  expect(clean.read(".git/hooked")).toBe("\n");
  await expect(publish(pushing(TOKEN), ITEM)).rejects.toMatchObject({ code: "publish-withheld" });
});

test("a secret that a cleared environment lets out fails the publish, and a clean push does not", async () => {
  const push = `env -i PATH='${process.env.PATH}' git push -q origin`;
  expect((await publish(boxThatPushes(`${push} main:offer`), ITEM)).exitCode).toBe(0);
  await expect(publish(boxThatPushes(`${push} spike`), ITEM)).rejects.toMatchObject({
    code: "publish-withheld",
    remedy: expect.stringContaining("revoke it"),
  });
});

testWith("git-lfs")("git lfs push uploads only what is clean", async () => {
  const upload = (content) => `git lfs install --local --skip-repo; echo '*.bin filter=lfs' > .gitattributes
    echo ${content} > a.bin; git add .; git commit -qm Large; git lfs push origin main`;
  const hasObjects = (box) => existsSync(join(box.git("remote", "get-url", "origin"), "lfs/objects"));
  const [clean, secret] = [boxThatPushes(upload("large")), boxThatPushes(upload(TOKEN))];
  await publish(clean, ITEM);
  await expect(publish(secret, ITEM)).rejects.toMatchObject({ code: "publish-withheld" });
  expect([clean, secret].map(hasObjects)).toEqual([true, false]);
});

test("clean branches and tags are pushed and deleted, and tools see the repository's own hooks", async () => {
  const box =
    boxThatPushes(`set -e; git tag -a v1 -m One; git push origin v1 main:a main:b; git push origin :a
    git rev-parse --git-path hooks > .git/seen`);
  expect((await publish(box, ITEM)).exitCode).toBe(0);
  expect(box.git("ls-remote", "--refs", "origin").match(/refs.*/g)).toEqual([
    "refs/heads/b",
    "refs/heads/main",
    "refs/tags/v1",
  ]);
  expect(box.read(".git/seen")).toBe(".git/hooks\n");
});

testWith("git-lfs")("a push from a new clone takes its large files along", async () => {
  const box =
    boxThatPushes(`set -e; git clone -q "file://$(git remote get-url origin)" .git/clone; cd .git/clone
    git lfs install --local --skip-repo; echo '*.bin filter=lfs' > .gitattributes; echo large > a.bin; git add .
    git -c user.name=B -c user.email=b@example.com commit -qm Large; git push -q origin HEAD:offer`);
  await publish(box, ITEM);
  expect(existsSync(join(box.git("remote", "get-url", "origin"), "lfs/objects"))).toBe(true);
});
