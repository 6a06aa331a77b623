/**
 * Runs the commands in the docs. A page's blocks run in order, in one git repository:
 *
 *   <!-- workspace: docs/examples/x -->   starts a new repository from that directory, or `empty`
 *   ```json file=path                     writes the block to that path
 *   ```sh   or   ```sh exit=1             runs the block, which must end with that status
 *   ```text output                        each of its lines must be in the last block's output
 *   ```sh skip                            is for what can't run here, such as a call to a forge
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { CLI, ROOT } from "../support/project.ts";

const STEP = /^<!-- workspace: (\S+) -->$|^```(\w+)([^\n]*)\n([^]*?)^```$/gm;

const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
  ...readdirSync(join(ROOT, "plugins")).flatMap((name) => {
    const isDirectory = !name.includes(".");
    return isDirectory
      ? readdirSync(join(ROOT, "plugins", name)).map((file) => `plugins/${name}/${file}`)
      : [];
  }),
].filter((path) => path.endsWith(".md") && /^```sh(?! skip)/m.test(readFileSync(join(ROOT, path), "utf8")));

const bin = mkdtempSync(join(tmpdir(), "bin-"));
symlinkSync(CLI, join(bin, "chant"));

function startFrom(source) {
  const copy = source === "empty" ? {} : { ".": join(ROOT, source) };
  const env = { PATH: bin + delimiter + process.env.PATH, HOME: mkdtempSync(join(tmpdir(), "home-")) };
  return createTestWorkspace({ declaration: null, copy, git: true, env });
}

const squeeze = (text) => text.replaceAll(/[ \t]+/g, " ").trim();

test.each(pages)("%s", (page) => {
  let workspace = startFrom("empty");
  let output = "";
  for (const [, source, language, flags, body] of readFileSync(join(ROOT, page), "utf8").matchAll(STEP)) {
    const file = /file=(\S+)/.exec(flags)?.[1];
    if (source) {
      workspace = startFrom(source);
    } else if (file) {
      workspace.write({ [file]: body });
    } else if (flags.includes("output")) {
      for (const line of body.split("\n")) expect(squeeze(output)).toContain(squeeze(line));
    } else if (language === "sh" && !flags.includes("skip")) {
      const options = { cwd: workspace.root, env: workspace.env, encoding: "utf8", timeout: 90_000 };
      const result = spawnSync("bash", ["-eo", "pipefail", "-c", body], options);
      output = result.stdout + result.stderr;
      const status = Number(/exit=(\d+)/.exec(flags)?.[1] ?? 0);
      expect({ body, output, status: result.status }).toEqual({ body, output, status });
    }
  }
});
