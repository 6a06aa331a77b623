import { posix, resolve } from "node:path";
import { nodeOf } from "chant-host/contracts/fold";
import type { Fold } from "chant-host/contracts/fold";
import type { RecordKind, RecordSet } from "chant-host/contracts/records";
import { isChantError, isJsonObject } from "chant-host/plugin";
import type { JsonObject, Workspace } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import type { Services } from "../services.ts";

/** A kind file: its records, its way of joining commits, or both. */
export interface Source {
  readonly file: string;
  readonly name: string;
  readonly set: RecordSet | null;
  readonly joins: JsonObject | "function" | null;
}

async function joinsIn(
  fold: Fold | null,
  workspace: Workspace,
  file: string,
): Promise<{ joins: Source["joins"]; hasKind: boolean }> {
  const { commitJoins, recordKind } = (await fold?.readModule(workspace.tree, file))?.exports ?? {};
  const hasKind = recordKind !== undefined;
  if (nodeOf(commitJoins)?.kind === "function") return { joins: "function", hasKind };
  return { joins: isJsonObject(commitJoins) ? commitJoins : null, hasKind };
}

async function sourceOf(
  { records, fold }: Services,
  workspace: Workspace,
  kind: RecordKind,
): Promise<Source> {
  const set = await records.read(kind);
  const { joins } = await joinsIn(fold, workspace, kind.file);
  return { file: kind.file, name: kind.name, set, joins };
}

/** `--kind` may also name a file that exports only `commitJoins`. */
async function namedSource(services: Services, workspace: Workspace, name: string): Promise<Source> {
  const { plugin, records, fold } = services;
  try {
    return await sourceOf(services, workspace, await records.select(workspace, name));
  } catch (error) {
    const file = pathFrom(workspace.root, resolve(plugin.cwd, name));
    if (!isChantError(error, "kind-invalid") || workspace.tree.typeOf(file) !== "file") throw error;
    const { joins, hasKind } = await joinsIn(fold, workspace, file);
    if (hasKind || !joins) throw error;
    return { file, name: posix.basename(file).split(".")[0] ?? file, set: null, joins };
  }
}

/** The kinds that `--kind` names, or else every declared one. */
export async function readSources(
  services: Services,
  workspace: Workspace,
  names: readonly string[] = [],
): Promise<Source[]> {
  const { records } = services;
  const declared = names.length > 0 ? [] : await records.kinds(workspace);
  const sources = await Promise.all([
    ...names.map((name) => namedSource(services, workspace, name)),
    // Loading again is how an entry that failed gives its error whole.
    ...declared.map(async ({ kind, path }) =>
      sourceOf(services, workspace, kind ?? (await records.load(workspace.tree, path))),
    ),
  ]);
  return [...new Map(sources.map((source) => [source.file, source])).values()];
}
