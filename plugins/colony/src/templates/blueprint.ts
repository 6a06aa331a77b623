import { posix } from "node:path";
import { isJsonObject } from "chant-host/plugin";
import type { JsonDocument, JsonObject } from "chant-host/plugin";
import { checkShape } from "../format/config.ts";
import { parseSource } from "../format/documents.ts";
import { distinct, Faults, inside, lineOf, topOf } from "../format/faults.ts";
import type { Fault, Place } from "../format/faults.ts";
import { directoriesAbove } from "../format/paths.ts";
import type { Site } from "../format/site.ts";
import { CONFIG_FILE, isHidden } from "../format/tree.ts";
import type { ChainLink, Config } from "../format/types.ts";
import { referenceTo, TEMPLATE_FILE } from "./registry.ts";
import type { Template, TemplateFile, TemplateRegistry } from "./registry.ts";

/** Refs can multiply: ten templates that each name the next ten times would be billions of nodes. */
const MAX_NODES = 20_000;

export interface BlueprintNode {
  readonly raw: Config;
  readonly document: JsonDocument;
  /** The templates that led here, outermost first. */
  readonly chain: readonly ChainLink[];
  /** The params that an override has set. */
  readonly overridden: readonly string[];
  /** The inner path of the unit that it is born inactive with. */
  readonly dormantWith: string | null;
  /** The id of the cell that it replaces in place. */
  readonly keptId?: string;
}

/** A template with its refs expanded. Keys are inner paths, and `""` is the top. */
export interface Blueprint {
  readonly nodes: Map<string, BlueprintNode>;
  /** Every file that is copied as it is. */
  readonly files: Map<string, TemplateFile>;
  readonly templates: Set<Template>;
}

export interface Library {
  readonly site: Site;
  readonly registry: TemplateRegistry;
  readonly faults: Faults;
}

function below(prefix: string, path: string): string {
  return [prefix, path].filter(Boolean).join("/");
}

/** Replaces whole top-level params. `overrides` is keyed by inner path. */
export function applyOverrides(
  blueprint: Blueprint,
  overrides: JsonObject,
  placeOf: (path: string) => Place,
  faults: Faults,
): void {
  for (const [path, params] of Object.entries(overrides)) {
    const node = blueprint.nodes.get(path);
    if (!node || !isJsonObject(params)) {
      const cells = [...blueprint.nodes.keys()].map((key) => JSON.stringify(key)).join(", ");
      const problem = node
        ? "must be an object of params"
        : `names no cell of the template, which has ${cells}`;
      faults.add(placeOf(path), "schema", `the override "${path}" ${problem}`);
      continue;
    }
    const declared = Object.keys({ ...node.raw.params, ...node.raw.contract?.settings });
    for (const key of Object.keys(params).filter((name) => !declared.includes(name))) {
      const message = `the cell "${path}" of the template has no param "${key}"; it has ${declared.join(", ") || "none"}`;
      faults.add(inside(placeOf(path), key), "schema", message);
    }
    const raw = { ...node.raw, params: { ...node.raw.params, ...params } };
    blueprint.nodes.set(path, { ...node, raw, overridden: [...node.overridden, ...Object.keys(params)] });
  }
}

export function markDormant({ nodes }: Blueprint): void {
  for (const [path, node] of nodes) nodes.set(path, { ...node, dormantWith: "" });
}

/** The blueprint that a ref marker stands for, with the marker's overrides and birth state. */
export async function expandMarker(
  library: Library,
  { raw, document }: Pick<BlueprintNode, "raw" | "document">,
  trail: readonly Template[] = [],
): Promise<Blueprint | null> {
  const { registry, faults } = library;
  const top = topOf(document);
  const place = inside(top, "cell", "template");
  const template = registry.resolve(raw.cell.template ?? "", place, faults);
  if (!template) return null;
  if (trail.includes(template)) {
    const ring = [...trail.slice(trail.indexOf(template)), template].map(referenceTo).join(" -> ");
    faults.add(place, "template_ref_cycle", `the references form a ring: ${ring}`);
    return null;
  }
  const blueprint = await expand(library, template, trail);
  if (!blueprint) return null;
  blueprint.files.delete("README.md");
  applyOverrides(
    blueprint,
    raw.override_params ?? {},
    (path) => inside(top, "override_params", path),
    faults,
  );
  if (raw.birth === "inactive") markDormant(blueprint);
  return blueprint;
}

function graft(blueprint: Blueprint, at: string, part: Blueprint): void {
  for (const [path, node] of part.nodes) {
    const dormantWith = node.dormantWith === null ? null : below(at, node.dormantWith);
    blueprint.nodes.set(below(at, path), { ...node, dormantWith });
  }
  for (const [path, file] of part.files) blueprint.files.set(below(at, path), file);
  for (const template of part.templates) blueprint.templates.add(template);
}

export function parseFile(site: Site, file: TemplateFile, faults: Faults): Promise<JsonDocument | null> {
  return faults.attempt(() => parseSource(site.json, file, "schema"));
}

function isNodeFile(path: string): boolean {
  return posix.basename(path) === CONFIG_FILE && !path.split("/").some(isHidden);
}

function isBesideMarker(path: string, markers: ReadonlySet<string>): boolean {
  const isBeside = (inner: string): boolean => markers.has(inner) && path !== below(inner, CONFIG_FILE);
  return path !== "README.md" && ["", ...directoriesAbove(path)].some(isBeside);
}

/** Null if the template, or one that it refers to, is at fault. */
export async function expand(
  library: Library,
  template: Template,
  outer: readonly Template[] = [],
): Promise<Blueprint | null> {
  const { site, faults } = library;
  const before = faults.errorCount;
  const trail = [...outer, template];
  const chain = trail.map(({ descriptor }): ChainLink => [descriptor.name, descriptor.version ?? null]);
  const files = [...(await template.files(faults))].filter(
    ([path]) => posix.basename(path) !== TEMPLATE_FILE,
  );
  const copied = files.filter(([path]) => !isNodeFile(path));
  const blueprint: Blueprint = { nodes: new Map(), files: new Map(copied), templates: new Set([template]) };
  if (!files.some(([path]) => path === CONFIG_FILE))
    faults.add(topOf(template.document), "schema", `the template has no ${CONFIG_FILE}`);

  const markers = new Set<string>();
  for (const [path, file] of files.filter(([name]) => isNodeFile(name))) {
    const document = await parseFile(site, file, faults);
    const raw = document && checkShape(site, document, faults);
    if (!document || !raw) continue;
    const inner = path.slice(0, -`/${CONFIG_FILE}`.length);
    if (raw.cell.type !== "ref") {
      blueprint.nodes.set(inner, { raw, document, chain, overridden: [], dormantWith: null });
      continue;
    }
    markers.add(inner);
    const part = await expandMarker(library, { raw, document }, trail);
    if (part) graft(blueprint, inner, part);
    if (blueprint.nodes.size > MAX_NODES) {
      faults.add(topOf(document), "schema", `the template expands to more than ${MAX_NODES} nodes`);
      break;
    }
    // Each further ref of a nested template would repeat the same fault.
    if (!part && outer.length > 0) break;
  }
  for (const [, stray] of files.filter(([path]) => isBesideMarker(path, markers)))
    faults.add(lineOf(stray.file), "schema", `a ref's directory holds its ${CONFIG_FILE} and nothing else`);
  return faults.errorCount === before ? blueprint : null;
}

/** What is wrong with any template, each fault once however many templates refer to it. */
export async function libraryFaults(site: Site, registry: TemplateRegistry): Promise<Fault[]> {
  const faults = new Faults();
  for (const template of registry.all) await expand({ site, registry, faults }, template);
  return distinct(faults.list);
}
