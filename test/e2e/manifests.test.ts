import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { catalogueService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";
import { ROOT } from "../support/project.ts";

const catalogue = await createTestWorkspace().host.resolve(catalogueService);
const manifests = catalogue.plugins.map(({ manifest }) => manifest);
const repeats = (items) => items.filter((item, index) => items.indexOf(item) !== index);

test("the generated reference and API report are current", () => {
  const { status, stderr } = spawnSync("npm", ["run", "--silent", "docs", "--", "--check"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("every code that the source throws is explained", async () => {
  const checkNames = manifests.flatMap(({ checks = [] }) => checks.map(({ name }) => name));
  const known = [
    ...Object.keys(await catalogue.codes()),
    ...manifests.flatMap(({ codes = {} }) => Object.keys(codes)),
    ...checkNames,
  ];
  const files = execFileSync("git", ["ls-files", "core/src/*.ts", "plugins/*/src/*.ts"], {
    cwd: ROOT,
    encoding: "utf8",
  })
    .trim()
    .split("\n");
  const thrown = files.flatMap((file) => [
    ...readFileSync(join(ROOT, file), "utf8").matchAll(/new ChantError\(\s*"([\w-]+)"/g),
  ]);
  expect(thrown.length).toBeGreaterThan(50);
  expect([...new Set(thrown.map(([, code]) => code))].filter((code) => !known.includes(code))).toEqual([]);
});

test("no two built-ins share a check id", () => {
  expect(repeats(manifests.flatMap(({ checks = [] }) => checks.map(({ id }) => id)))).toEqual([]);
});

test("every command publishes the schema of its JSON, and every group of commands has help", () => {
  const commands = manifests.flatMap((manifest) => manifest.commands ?? []);
  expect(commands.filter(({ output }) => !output?.schema).map(({ name }) => name)).toEqual([]);
  const described = [
    ...commands.map(({ name }) => name),
    ...manifests.flatMap(({ commandGroups = {} }) => Object.keys(commandGroups)),
  ];
  const groups = commands
    .filter(({ name }) => name.includes(" "))
    .map(({ name }) => name.slice(0, name.lastIndexOf(" ")));
  expect(groups.filter((group) => !described.includes(group))).toEqual([]);
});
