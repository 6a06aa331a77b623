import { join } from "node:path";
import { createHost } from "chant-host";
import { coloniesService } from "chant-host/contracts/colony";
import type { RunningColony } from "chant-host/contracts/colony";
import { writeFile } from "./files.ts";

export const BODY = {
  messages: [{ origin: "user", type: "text", text: "a short message of ordinary length" }],
};
export const CONTRACT = { version: "1", settings: {}, consumes: { body: { messages: { type: "array" } } } };
export const SCRIPTED = {
  cell: { type: "code" },
  params: { runner: "python3", script_inline: 'print("[]")', external_timeout_ms: 10_000 },
  contract: { ...CONTRACT, emits: { hop: { route: { type: "string" } } } },
};
const TO_NEXT = {
  condition: "has(hop.route) && hop.route == 'next'",
  modifier: { set_context: { seen: "hop.route" } },
};

/** A cell type that costs next to nothing, so that the runtime is what is measured. */
const RELAY = `export default (register) => register.contribute({ id: "colony.cell-type" }, "relay", {
  check: () => [],
  start: ({ params }) => ({ handle: ({ body }) => (params.last ? [] : [{ header: { route: "next" }, body }]) }),
});`;

export function times<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_unused, index) => make(index));
}

export function hiveOf(edges: readonly object[]): object {
  return { cell: { type: "hive" }, params: { graph: { edges } } };
}

/** Gives the file. */
export function writeNode(root: string, path: string, config: object): string {
  const file = join("main", path, "config.json");
  writeFile(root, file, config);
  return join(root, file);
}

export function writeTemplate(root: string, name: string, nodes: Record<string, object>): void {
  writeFile(root, `templates/${name}/template.json`, { name, version: "1.0.0" });
  for (const [path, config] of Object.entries(nodes))
    writeFile(root, join("templates", name, path, "config.json"), config);
}

/** Writes a hive whose nodes `c0`, `c1` and so on stand in a row, and gives their files. */
export function writeChain(root: string, hive: string, nodes: readonly object[]): string[] {
  const edges = times(nodes.length - 1, (index) => ({
    from: `./c${index}`,
    to: `./c${index + 1}`,
    ...TO_NEXT,
  }));
  const files = nodes.map((config, index) => writeNode(root, `${hive}/c${index}`, config));
  return [writeNode(root, hive, hiveOf(edges)), ...files];
}

/** Writes a row of hives that each hold the same row of cells, and gives their files. */
export function writeHives(root: string, hives: number, cells: readonly object[]): string[] {
  writeChain(
    root,
    "",
    times(hives, () => hiveOf([])),
  );
  return times(hives, (index) => writeChain(root, `c${index}`, cells)).flat();
}

/** Gives the colony the type `relay`, and gives a row of such cells whose last one keeps what it gets. */
export function relaysFor(root: string, length: number): object[] {
  const contributes = [{ point: "colony.cell-type", name: "relay" }];
  const manifest = { id: "relay", description: "Relays", api: "^1.0.0", entry: "./index.mjs", contributes };
  writeFile(root, "node_modules/relay/package.json", { name: "relay", version: "1.0.0" });
  writeFile(root, "node_modules/relay/chant-plugin.json", manifest);
  writeFile(root, "node_modules/relay/index.mjs", RELAY);
  writeFile(root, "chant.host.json", { plugins: { relay: true } });
  return times(length, (index) => ({
    cell: { type: "relay" },
    params: { last: index === length - 1 },
    contract: CONTRACT,
  }));
}

export async function boot(root: string): Promise<RunningColony> {
  return (await createHost({ cwd: root }).resolve(coloniesService)).boot();
}

/** Sends from a hundred senders at once, and waits for the end. */
export async function pump(colony: RunningColony, target: string, messages: number): Promise<void> {
  const sender = async (): Promise<void> => {
    for (let sent = 0; sent < messages / 100; sent += 1) await colony.send({ target, body: { ...BODY } });
  };
  await Promise.all(times(100, sender));
  await colony.idle();
}
