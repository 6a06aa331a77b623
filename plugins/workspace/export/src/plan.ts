import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Plugin, Tree } from "chant-host/plugin";
import { compareText, filesAt, obstaclesTo, pathFrom, someOf, withLineEndings } from "chant-host/plugin-kit";
import { blobIdsOnDisk } from "chant-host/plugin-kit/git";
import type { ExportManifest } from "../contract.ts";
import { hashOf, inspect } from "./files.ts";
import type { ExportFiles } from "./files.ts";
import { unfilteredIds } from "./unfiltered.ts";

export const MANIFEST = ".chant/export.json";
/** New files are gathered here, so that a failure to copy one changes nothing. */
export const STAGING = ".chant/export-staging";

/** They don't make a target less than empty. */
const PLACEHOLDERS = /^(\.git|\.gitkeep|\.chant\/export-staging)(\/|$)/;
const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** Paths from the target's root. */
export interface Plan {
  readonly write: readonly string[];
  readonly remove: readonly string[];
  /** Earlier versions that are about to go, and may by now be the only copy. */
  readonly keep: readonly string[];
}

export interface ExportPlaces {
  readonly hostRoot: string;
  readonly target: Tree;
}

/** A checkout may have converted its line endings, which is no edit. */
function isAsExported(file: string, hash: string | null, exported: string | undefined): boolean {
  if (exported === undefined) return false;
  if (hash === exported) return true;
  const stats = lstatSync(file);
  if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return false;
  const content = readFileSync(file);
  return (["\n", "\r\n"] as const).some((ending) => hashOf(withLineEndings(content, ending)) === exported);
}

function refuse(paths: readonly string[], describe: (names: string) => string): void {
  if (paths.length === 0) return;
  throw new ChantError("export-conflict", describe(someOf(paths.toSorted(compareText))), {
    remedy: "Nothing was written. Copy what is worth keeping to a member, and move those files away.",
  });
}

/** Those of the target's files whose content git never stored. */
async function neverStored(
  plugin: Plugin,
  { hostRoot, target }: ExportPlaces,
  paths: readonly string[],
): Promise<string[]> {
  const repository = plugin.git.open(hostRoot);
  const inRepository = (path: string): string => pathFrom(repository.root, join(target.root, path));
  const files = paths.map(inRepository);
  const ids = new Map([
    ...(await blobIdsOnDisk(repository, files)),
    ...(await unfilteredIds(repository, inRepository("."), files)),
  ]);
  const input = [...ids.values()].map((id) => `${id}\n`).join("");
  const answers = input && (await repository.run(["cat-file", "--batch-check"], { input }));
  const lines = new Set(answers.split("\n"));
  return paths.filter((path) => lines.has(`${ids.get(inRepository(path))} missing`));
}

/** A file in the target gives way only if the last export wrote it, and nobody has edited it since. */
export async function planWrite(plugin: Plugin, places: ExportPlaces, files: ExportFiles): Promise<Plan> {
  const { target } = places;
  const options = { code: "export-conflict", validate: await plugin.validator("manifest") };
  // It has an entry for each file, so it may be larger than `json.read` takes.
  const text = await target.readText(MANIFEST);
  const { json } = plugin;
  const earlier = text === null ? null : json.parse<ExportManifest>(MANIFEST, text, options);
  const exported = new Map(
    Object.entries(earlier?.value.files ?? {}).map(([path, hashes]) => [path, hashes.export]),
  );
  const present = earlier
    ? obstaclesTo(target.root, [...files.keys(), ...exported.keys(), MANIFEST]).filter(
        (path) => path !== MANIFEST,
      )
    : filesAt(target.root, ".").filter((path) => !PLACEHOLDERS.test(path));

  const current = new Set<string>();
  const edited: string[] = [];
  for (const path of present) {
    const file = join(target.root, path);
    const { hash = null, form } = inspect(file) ?? {};
    const next = files.get(path);
    // This also lets an export that was cut short go on.
    if (next?.content ? isAsExported(file, hash, next.hash) : hash === next?.hash) {
      if (form === (next?.form ?? form)) current.add(path);
    } else if (!isAsExported(file, hash, exported.get(path))) edited.push(path);
  }
  refuse(edited, (names) =>
    earlier
      ? `the export would destroy ${names} in ${target.root}, which someone edited or added there`
      : `${target.root} holds no earlier export, and is not empty: it has ${names}`,
  );
  const remove = present.filter((path) => !files.has(path));
  refuse(
    await neverStored(
      plugin,
      places,
      remove.filter((path) => !existsSync(join(places.hostRoot, path))),
    ),
    (names) => `the export would remove the only copy of ${names} from ${target.root}`,
  );
  const outdated = present.filter((path) => !current.has(path) && !files.get(path)?.content);
  const write = [...files.keys()].filter((path) => !current.has(path));
  return { write, remove, keep: await neverStored(plugin, places, outdated) };
}
