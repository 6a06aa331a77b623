import { symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { entitiesOf, openProject, TOY } from "./project.ts";

const IMPORTS = `${TOY}import fs from "node:fs"; import net from "node:net"; import { execFileSync } from "node:child_process";\n`;

async function valueOf(expression, run, files = {}, env = {}) {
  const source = `${IMPORTS}export const store = new Store({ value: ${expression} });`;
  const { evaluate } = await openProject({ "a.ts": source, ...files }, { env: { SECRET: "s", ...env } });
  return entitiesOf(await evaluate({ run })).store.value;
}

test("a sandboxed source reads its project, and has no environment", async () => {
  const expression = `[fs.readFileSync(new URL("data.txt", import.meta.url), "utf8"), process.env.SECRET, process.env.PATH]`;
  expect(await valueOf(expression, "sandbox", { "data.txt": "text" })).toEqual([
    "text",
    undefined,
    undefined,
  ]);
  expect(await valueOf("process.env.SECRET", "trusted")).toBe("s");
});

test.each([
  `fs.writeFileSync(new URL("made", import.meta.url), "")`,
  `fs.readFileSync(new URL("../outside.txt", import.meta.url))`,
  `execFileSync(process.execPath, ["--version"])`,
])("the sandbox stops %s, with bubblewrap or without", async (expression) => {
  for (const env of [{}, { PATH: "/nowhere" }]) {
    await expect(valueOf(expression, "sandbox", { "../outside.txt": "" }, env)).rejects.toMatchObject({
      code: "sandbox-denied",
      location: { file: "src/a.ts", line: 3 },
    });
  }
});

test("there is no network, with bubblewrap or without", async () => {
  const server = createServer((socket) => socket.end());
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const { port } = server.address();
  const connects = `await new Promise((done) => net.connect(${port}, "127.0.0.1").on("connect", () => done(true)))`;
  const others = [
    `await fetch("http://127.0.0.1:${port}")`,
    `(await import("node:http")).get("http://127.0.0.1:${port}")`,
    `(await import("node:dgram")).createSocket("udp4").send("", ${port}, "127.0.0.1")`,
    'await (await import("node:dns/promises")).lookup("localhost")',
  ];
  const denied = { code: "sandbox-denied" };
  try {
    expect(await valueOf(connects, "trusted")).toBe(true);
    await expect(valueOf(connects, "sandbox")).rejects.toMatchObject(denied);
    for (const expression of [connects, ...others])
      await expect(valueOf(expression, "sandbox", {}, { PATH: "/nowhere" })).rejects.toMatchObject(denied);
  } finally {
    server.close();
  }
});

test("what a source prints is passed on, and its timers don't hold the build", async () => {
  const { evaluate } = await openProject({ "a.ts": `console.log("hello"); setInterval(() => {}, 1000);` });
  const lines = [];
  await evaluate({ fold: false, onOutput: (line) => lines.push(line) });
  expect(lines).toEqual(["hello"]);
});

test("a sandboxed source is told its environment's name", async () => {
  const { evaluate } = await openProject({
    "a.ts": `${TOY}export const store = new Store({ name: process.env.CHANT_ENV });`,
  });
  expect(entitiesOf(await evaluate({ run: "sandbox", environment: "prod" })).store.name).toBe("prod");
});

test("untrusted sources import nothing from outside their tree, by path or by link", async () => {
  const file = join(createTestWorkspace({ files: { "data.json": { a: 1 } } }).root, "data.json");
  for (const specifier of [file, "./link.json"]) {
    const source = `${TOY}import data from "${specifier}"; export const store = new Store(data);`;
    const { workspace, evaluate } = await openProject({ "a.ts": source });
    symlinkSync(file, join(workspace.root, "src/link.json"));
    await expect(evaluate({ run: "sandbox" })).rejects.toThrow(/outside the project/);
    expect(entitiesOf(await evaluate()).store).toEqual({ a: 1 });
  }
});
