import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "chant-host";
import { coloniesService } from "chant-host/contracts/colony";
import type { RunningColony } from "chant-host/contracts/colony";
import Libsql from "libsql";
import { writeFile } from "../files.ts";
import { chant, median, NODE_START, timeCall, timeSideBySide } from "../measure.ts";
import { amount, fasterThan, multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

const BODY = { messages: [{ origin: "user", type: "text", text: "a short message of ordinary length" }] };
const CONTRACT = { version: "1", settings: {}, consumes: { body: { messages: { type: "array" } } } };
const CHAIN = 10;
const BATCH = 1000;
const TO_NEXT = {
  condition: "has(hop.route) && hop.route == 'next'",
  modifier: { set_context: { seen: "hop.route" } },
};

/** A cell type that costs next to nothing, so that the runtime is what is measured. */
const RELAY = `export default (register) => register.contribute({ id: "colony.cell-type" }, "relay", {
  check: () => [],
  start: ({ params }) => ({ handle: ({ body }) => (params.last ? [] : [{ header: { route: "next" }, body }]) }),
});`;

/** Writes cells in a row, and gives their files. */
function writeChain(root: string, hive: string, cells: readonly object[]): string[] {
  const edges = cells
    .slice(1)
    .map((_cell, index) => ({ from: `./c${index}`, to: `./c${index + 1}`, ...TO_NEXT }));
  const configs = [{ cell: { type: "hive" }, params: { graph: { edges } } }, ...cells];
  return configs.map((config, index) => {
    const path = join("main", hive, index === 0 ? "" : `c${index - 1}`, "config.json");
    writeFile(root, path, config);
    return join(root, path);
  });
}

async function boot(root: string): Promise<RunningColony> {
  return (await createHost({ cwd: root }).resolve(coloniesService)).boot();
}

function bootRelays(root: string): Promise<RunningColony> {
  const relays = Array.from({ length: CHAIN }, (_unused, index) => ({
    cell: { type: "relay" },
    params: { last: index === CHAIN - 1 },
    contract: CONTRACT,
  }));
  writeChain(root, "", relays);
  const contributes = [{ point: "colony.cell-type", name: "relay" }];
  writeFile(root, "relay/chant-plugin.json", {
    id: "relay",
    description: "Relays",
    api: "^1.0.0",
    entry: "./index.mjs",
    contributes,
  });
  writeFile(root, "relay/index.mjs", RELAY);
  writeFile(root, "chant.host.json", { plugins: { "./relay": true } });
  return boot(root);
}

async function pump(colony: RunningColony, messages: number): Promise<void> {
  const sender = async (): Promise<void> => {
    for (let sent = 0; sent < messages / 100; sent += 1)
      await colony.send({ target: "/c0", body: { ...BODY } });
  };
  await Promise.all(Array.from({ length: 100 }, sender));
  await colony.idle();
}

function bareInserts(file: string, rows: number): () => void {
  const database = new Libsql(file);
  database.exec(
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE log (id INTEGER PRIMARY KEY, path TEXT, body TEXT)",
  );
  const insert = database.prepare("INSERT INTO log VALUES (NULL, ?, ?)");
  const text = JSON.stringify(BODY);
  const batch = database.transaction(() => {
    for (let row = 0; row < BATCH; row += 1) insert.run(["/c0", text]);
  });
  return () => {
    for (let done = 0; done < rows; done += BATCH) batch();
  };
}

async function* throughput(root: string): AsyncGenerator<Figure> {
  const hops = 20_000;
  const colony = await bootRelays(root);
  const bare = bareInserts(join(root, "bare.db"), hops);
  const times = { ours: [] as number[], bare: [] as number[] };
  const resident: number[] = [];
  // Fifty rounds are a million traced messages.
  for (let round = 0; round < 50; round += 1) {
    const started = performance.now();
    await pump(colony, hops / CHAIN);
    times.ours.push(performance.now() - started);
    if (round % 10 === 0) times.bare.push(await timeCall(bare, 1));
    resident.push(process.memoryUsage.rss() / 2 ** 20);
  }
  await colony.stop();
  yield multipleOf(
    "20,000 traced hops through cells and CEL edges",
    median(times.ours),
    "as many bare batched inserts",
    median(times.bare),
    10,
  );
  yield amount("Traced hops", (hops / median(times.ours)) * 1000, "a second");
  yield amount("Memory after a million messages", median(resident.slice(-10)), "MB");
  yield amount(
    "Growth from the second 200,000 messages to the last",
    median(resident.slice(-10)) - median(resident.slice(10, 20)),
    "MB",
    20,
  );
}

async function* interpreters(root: string): AsyncGenerator<Figure> {
  const script_inline = 'import json, sys\njson.load(sys.stdin)\nprint("[]")';
  const sandbox = { trust: "restricted", filesystem: {} };
  writeFile(root, "main/config.json", { cell: { type: "hive" } });
  for (const mode of ["cold", "warm"]) {
    const params = { runner: "python3", runner_mode: mode, script_inline, sandbox };
    writeFile(root, `main/${mode}/config.json`, {
      cell: { type: "code" },
      params,
      contract: { ...CONTRACT, multi_send_capable: true },
    });
  }
  const colony = await boot(root);
  const roundTrip = (target: string): Promise<number> =>
    timeCall(() => colony.send({ target, body: BODY }).then(() => colony.idle()), 101);
  const [cold, warm] = [await roundTrip("/cold"), await roundTrip("/warm")];
  const failures = JSON.stringify(colony.read("dead_letters").dead_letters);
  await colony.stop();
  if (failures !== "[]") throw new Error(`the scripts failed: ${failures.slice(0, 1000)}`);
  yield fasterThan("A message to a warm sandboxed Python cell", warm, "a cold one", cold, 20);
}

async function* validation(root: string): AsyncGenerator<Figure> {
  const params = { runner: "python3", script_inline: 'print("[]")', external_timeout_ms: 10_000 };
  const cell = {
    cell: { type: "code" },
    params,
    contract: { ...CONTRACT, emits: { hop: { route: { type: "string" } } } },
  };
  const hives = Array.from({ length: 100 }, (_unused, index) => `c${index}`);
  writeChain(
    root,
    "",
    hives.map(() => ({})),
  );
  const files = hives.flatMap((hive) => writeChain(root, hive, Array(50).fill(cell)));
  const parse = await timeCall(() => files.map((file) => JSON.parse(readFileSync(file, "utf8"))));
  const times = timeSideBySide({ node: NODE_START, validate: chant(root, "colony validate --strict") });
  const budget = "6 reads and parses of the files plus 3 Node starts";
  yield multipleOf("`colony validate`, 5,000 cells", times.validate, budget, 6 * parse + 3 * times.node, 1);
  const host = createHost({ cwd: root });
  yield multipleOf(
    "The same through the library",
    await timeCall(() => host.run("colony validate"), 5),
    "reading and parsing the files",
    parse,
    6,
  );
}

export default async function* colony(scratch: string): AsyncGenerator<Figure> {
  yield* validation(join(scratch, "large"));
  yield* interpreters(join(scratch, "scripts"));
  yield* throughput(join(scratch, "relays"));
}
