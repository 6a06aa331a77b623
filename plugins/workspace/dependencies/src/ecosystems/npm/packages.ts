import { withPlugin } from "chant-host/plugin";
import type { ChantError, JsonObject, Plugin, Tree } from "chant-host/plugin";
import { groupBy, joinPath, valueAt } from "chant-host/plugin-kit";
import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { parseJsonObject } from "../../formats/json.ts";
import { attempt, nearestAbove, NOTHING } from "../../formats/readings.ts";
import { tableOf, textOf, textsOf } from "../../formats/tables.ts";
import { withLockedNeeds } from "./locked.ts";
import { settingsIn } from "./settings.ts";
import type { Settings } from "./settings.ts";
import { aliasIn, catalogIn, pathIn, SECTIONS } from "./specifiers.ts";

const ENTRY_POINTS = ["/main", "/module", "/exports", "/bin"];
const SIGNS_OF_AN_APP = ["/dependencies", "/scripts/start"];
const SOURCE_DIRECTORIES = ["src", "lib", "app"];

type Root = Settings & { readonly dir: string };

/** A dependency is what its specifier says, or its catalog, and also whatever overrides it. */
function needsOf(manifest: JsonObject, root: Root | undefined): { needsNames: Need[]; needsPaths: Need[] } {
  const needsNames: Need[] = [];
  const needsPaths: Need[] = [];
  for (const section of SECTIONS) {
    if (manifest[section] === undefined) continue;
    const dependencies = tableOf(manifest[section]);
    const development = section === "devDependencies";
    const add = (name: string, specifier: string, from: string): void => {
      const path = pathIn(specifier);
      const need = {
        target: path === undefined ? (aliasIn(specifier) ?? name) : from + path,
        development,
        at: [section, name],
      };
      (path === undefined ? needsNames : needsPaths).push(need);
    };
    for (const name in dependencies) {
      const specifier = textOf(dependencies[name]) ?? "";
      const catalogued =
        root && specifier.startsWith("catalog:") && root.catalogs.get(`${catalogIn(specifier)} ${name}`);
      if (catalogued) add(name, catalogued, `/${root.dir}/`);
      else add(name, specifier, "");
      root?.overrides.get(name)?.forEach((override) => add(name, override, `/${root.dir}/`));
    }
  }
  return { needsNames, needsPaths };
}

function gathering(label: string, listed: unknown): Package["gathers"] {
  const globs = textsOf(listed);
  return globs.length === 0 ? undefined : { label, globs, skipsHidden: true };
}

/** A root that only holds scripts and tools is no package of the repository's. */
function hasCode(manifest: JsonObject, dir: string, tree: Tree, gathers: boolean): boolean {
  const signs = gathers ? (manifest.private ? [] : ENTRY_POINTS) : [...ENTRY_POINTS, ...SIGNS_OF_AN_APP];
  // `npm init` writes this whether or not there is such a file.
  const isIdle = (value: unknown): boolean =>
    value === "index.js" && tree.typeOf(joinPath(dir, value)) === null;
  if (
    signs.map((pointer) => valueAt(manifest, pointer)).some((value) => value !== undefined && !isIdle(value))
  )
    return true;
  return SOURCE_DIRECTORIES.some((name) =>
    tree.list(joinPath(dir, name)).some((entry) => /\.[cm]?[jt]sx?$/.test(entry.name)),
  );
}

function isPackageJson({ path }: PackageManifest): boolean {
  return path.endsWith("package.json");
}

async function readNpmPackages(
  { json }: Plugin,
  manifests: readonly PackageManifest[],
  tree: Tree,
): Promise<Reading[]> {
  const yaml = manifests.some(({ path }) => !path.endsWith(".json"))
    ? await import("../../formats/yaml.ts")
    : null;
  const parse = (manifest: PackageManifest): JsonObject =>
    yaml && !manifest.path.endsWith(".json")
      ? (yaml.parseYaml(manifest)[0] ?? {})
      : parseJsonObject(json, manifest);
  const parsed = manifests.map((manifest) => ({ manifest, value: attempt(() => parse(manifest)) }));

  const mayBeRoot = (
    item: (typeof parsed)[number],
  ): item is { manifest: PackageManifest; value: JsonObject } => {
    const { manifest, value } = item;
    if (value instanceof Error) return false;
    return (
      !isPackageJson(manifest) ||
      Boolean(value.workspaces ?? value.overrides ?? value.resolutions ?? value.pnpm)
    );
  };
  const byDir = groupBy(parsed.filter(mayBeRoot), ({ manifest }) => parentOf(manifest.path));
  const roots = new Map<string, Root>();
  for (const [dir, items] of byDir) {
    const settings = settingsIn(items.map(({ value }) => value));
    if (settings) roots.set(dir, { ...settings, dir });
  }

  function describe(manifest: PackageManifest, value: JsonObject | ChantError): Package | ChantError {
    if (value instanceof Error) return value;
    if (!isPackageJson(manifest)) {
      const label = manifest.path.endsWith("lerna.json") ? "the Lerna workspace" : "the pnpm workspace";
      return { ...NOTHING, codeless: true, gathers: gathering(label, value.packages) };
    }
    const name = textOf(value.name);
    const needs = needsOf(value, roots.size > 0 ? nearestAbove(roots, manifest.path) : undefined);
    // Its entry may lie in a package inside it.
    if (typeof value.main === "string" && value.main.includes("/"))
      needs.needsPaths.push({ target: parentOf(value.main), at: ["main"] });
    const dir = parentOf(manifest.path);
    if (dir !== "." && !byDir.has(dir)) return { name, ...needs };

    const gathers = gathering("the npm workspace", tableOf(value.workspaces).packages ?? value.workspaces);
    const isWorkspace = gathers !== undefined || byDir.get(dir)?.some((item) => item.value.packages) === true;
    const codeless = (isWorkspace || dir === ".") && !hasCode(value, dir, tree, isWorkspace);
    return {
      name: codeless && isWorkspace ? null : name,
      title: name ?? undefined,
      ...needs,
      gathers,
      codeless,
    };
  }
  const readings = parsed.map(({ manifest, value }) => describe(manifest, value));
  return withLockedNeeds(json, tree, manifests, readings);
}

export default withPlugin(readNpmPackages);
