import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { secretPatternPoint, secretScannerService } from "chant-host/contracts/boxes";
import { createTestWorkspace, testCheck } from "chant-host/testing";
import { ROOT } from "../../../../test/support/project.ts";
import { allowing, patternPlugin, sha256, tokenOf } from "../../../../test/support/secrets.ts";

const TOKEN = tokenOf("box");

test("the scanner of boxes reads small text files, with the patterns of its point", async () => {
  const { host } = createTestWorkspace({ files: patternPlugin(secretPatternPoint.id) });
  const scanner = await host.resolve(secretScannerService);
  expect(await scanner.scan("a", Buffer.from(`acme-123456 acme-654321\n ${TOKEN}`))).toEqual([
    { line: 1, column: 1, what: "an Acme key" },
    { line: 2, column: 2, what: "a GitHub token" },
  ]);
  expect(await scanner.scan("a", Buffer.from(`\0${TOKEN}`))).toEqual([]);
  expect(await scanner.scan("a", Buffer.from(TOKEN.padEnd(scanner.maxBytes + 1)))).toEqual([]);
});

const boxAt = (dir, rest = {}) => ({ members: [{ name: "box", dir, kind: "design", box: {}, ...rest }] });
const declaration = boxAt("box");
const everywhere = {
  ".gitignore": ".env\n.cache\nvenv\n",
  ...Object.fromEntries(
    [".env", ".github/ci.yml", ".cache/x", "node_modules/x", "venv/x", "../outside"].map((path) => [
      `box/${path}`,
      `\n ${TOKEN}`,
    ]),
  ),
  "box/venv/pyvenv.cfg": "",
};

testCheck(test, "WSP121", {
  passing: ["ajv", "simple-git", "@types/node"].map((name) => ({
    name: `the package ${name}`,
    declaration,
    copy: { box: join(ROOT, "node_modules", name) },
  })),
  failing: [
    {
      name: "dot-files, and dot-directories that git tracks",
      declaration,
      files: everywhere,
      git: true,
      findings: [{ file: "box/.env", line: 2, column: 2 }, { file: "box/.github/ci.yml" }],
    },
    {
      name: "at a revision",
      declaration,
      files: everywhere,
      git: true,
      input: { at: "HEAD" },
      findings: [{ file: "box/.github/ci.yml", code: "box-credential-declared" }],
    },
    ...[{}, { at: "HEAD" }].map((input) => ({
      name: `a large file, given ${JSON.stringify(input)}`,
      declaration,
      files: { "box/large.txt": `${"ordinary text\n".repeat(100_000)}${TOKEN}` },
      git: true,
      input,
      findings: [{ file: "box/large.txt", line: 100_001 }],
    })),
    {
      name: "a plugin's pattern",
      declaration,
      files: { "box/a.txt": "acme-123456", ...patternPlugin() },
      findings: [{ message: /an Acme key/ }],
    },
    {
      name: "UTF-16, and a key store",
      declaration,
      files: { "box/a.env": Buffer.from(`\uFEFF\n${TOKEN}`, "utf16le"), "box/b.jks": "\0\u0002" },
      findings: [
        { line: 1, message: /a key store/ },
        { line: 2, message: /a GitHub token/ },
      ],
    },
    {
      name: "a secret beside an allowed value",
      declaration: { ...declaration, ...allowing(TOKEN) },
      files: { "box/a": `${TOKEN}\n${TOKEN} ${tokenOf("other")}` },
      git: true,
      findings: [{ line: 2, column: 42 }],
    },
  ],
});

test.each(["stylish", "json", "sarif", "github"])(
  "%s never shows the value, even from the declaration",
  async (format) => {
    const workspace = createTestWorkspace({ declaration: boxAt(".", { "x-note": TOKEN }) });
    const { stdout, stderr } = await workspace.chant(`workspace check --format ${format}`);
    expect(stdout).toContain("WSP121");
    for (const part of [TOKEN.slice(4, 10), sha256(TOKEN)]) expect(stdout + stderr).not.toContain(part);
  },
);

test("a file past the limit of a whole read is scanned in parts", async () => {
  const workspace = createTestWorkspace({ declaration, files: { "box/disk.img": "" } });
  const file = join(workspace.root, "box/disk.img");
  truncateSync(file, 65 * 1024 * 1024);
  appendFileSync(file, TOKEN);
  expect((await workspace.chant("workspace check")).stdout).toContain("holds a GitHub token");
});
