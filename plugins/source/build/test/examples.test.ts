import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { ROOT, testWith } from "../../../../test/support/project.ts";

const EXAMPLES = join(ROOT, "docs/examples/projects");
const names = readdirSync(EXAMPLES).filter((name) => !name.includes("."));
const SOURCE = join(ROOT, "plugins/source");
const lexicons = readdirSync(SOURCE).flatMap((name) => /^lexicon-(.*)/.exec(name)?.[1] ?? []);
const examples = createTestWorkspace({ declaration: null, copy: { ".": EXAMPLES }, git: true });

const build = async (path, input) => (await examples.host.run("build", { path, ...input })).data;

function expectToPass(program, args, cwd = ".") {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: join(examples.root, cwd),
    encoding: "utf8",
  });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: "" });
}

test.each(names)("%s folds whole, lints clean, and gives the same bytes when it is run", async (name) => {
  const folded = await build(name, { strict: true });
  const ran = await build(name, { fold: false });
  expect(folded.warnings).toEqual([]);
  expect(ran.fold).toMatchObject({ folded: 0, ran: { length: folded.fold.folded } });
  expect([ran.output, ran.files]).toEqual([folded.output, folded.files]);
  expect((await examples.host.run("lint", { path: name })).data.diagnostics).toEqual([]);
});

testWith("cfn-lint")("cfn-lint accepts the templates, as JSON and as YAML", async () => {
  const outputs = names
    .filter((name) => name.startsWith("aws-"))
    .flatMap((name) => [
      [name, `out/${name}.json`],
      [name, `out/${name}.yaml`],
    ]);
  for (const [name, output] of outputs) await build(name, { output });
  // Its warnings about the age of a runtime depend on the date.
  expectToPass("cfn-lint", [
    "--ignore-checks",
    "W2531",
    "--template",
    ...outputs.map(([, output]) => output),
  ]);
});

testWith("actionlint")("actionlint accepts the workflows", async () => {
  for (const name of names.filter((candidate) => candidate.startsWith("github-"))) {
    await build(name, { output: `.github/workflows/${name.replace("github-", "")}.yml` });
  }
  const written = readdirSync(join(examples.root, ".github/workflows"));
  expect(written.filter((file) => file.endsWith(".yml"))).toHaveLength(3);
  expectToPass("actionlint", []);
});

test("with the types that init writes, tsc accepts every example and composite, and catches a misspelt property", async () => {
  const composites = lexicons
    .map((name) => [`composites/${name}`, join(SOURCE, `lexicon-${name}/assets/composites`)])
    .filter(([, directory]) => existsSync(directory));
  const project = createTestWorkspace({
    declaration: null,
    copy: { examples: EXAMPLES, ...Object.fromEntries(composites) },
  });
  const buildParams = { tier: { type: "string", enum: ["dev", "prod"] }, gigabytes: { type: "number" } };
  await project.host.run("init", { lexicon: lexicons });
  project.write({
    "chant.config.ts": `export default ${JSON.stringify({ lexicons, buildParams })};`,
    "typos.ts": `import { Bucket } from "chant-host/aws";
      import { Job } from "@intentius/chant-lexicon-github";
      import { Pod } from "@intentius/chant-lexicon-k8s";
      new Bucket({ VersioningConfiguration: { Staus: "Enabled" } });
      new Job({ runOn: "linux" });
      new Pod({ spec: { containers: [{ name: "a", imgae: "b" }] } });`,
  });
  await project.host.run("update", {});

  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd: project.root, encoding: "utf8" });
  expect(stdout.split("\n").filter((line) => /^\S/.test(line))).toEqual([
    expect.stringMatching(/^typos.ts\(4,.*Staus/),
    expect.stringMatching(/^typos.ts\(5,.*runOn/),
    expect.stringMatching(/^typos.ts\(6,.*imgae/),
  ]);
});
