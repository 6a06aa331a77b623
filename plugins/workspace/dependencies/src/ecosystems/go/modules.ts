import type { Tree } from "chant-host/plugin";
import { groupBy, oncePer } from "chant-host/plugin-kit";
import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf, resolveFrom } from "../../files/paths.ts";
import { nearestAbove, NOTHING, readEachLater, unreadable } from "../../formats/readings.ts";
import { parseGoFile } from "./directives.ts";
import type { GoFile } from "./directives.ts";
import { GoWorkspace } from "./workspace.ts";

function describeModule(file: GoFile, inherited: GoFile["replacements"] = []): Package {
  const { module, requires } = file;
  const replacements = [...file.replacements, ...inherited].map(([replaced, target]): Need => ({
    target,
    at: [replaced],
  }));
  return {
    name: module,
    title: module
      ?.replace(/[/.]v\d+$/, "")
      .split("/")
      .at(-1),
    needsNames: [...requires.keys(), ...replacements.filter(({ target }) => !target.startsWith("/"))],
    needsPaths: replacements.filter(({ target }) => target.startsWith("/")),
  };
}

async function describeIn(workspace: GoWorkspace, tree: Tree, dir: string, file: GoFile): Promise<Package> {
  const unasked = (await workspace.importedBy(tree, dir)).filter(({ target }) => !file.requires.has(target));
  const used = new Set([...file.requires.keys(), ...unasked.map(({ target }) => target)]);
  const inherited = workspace.replacements.filter(([replaced]) => used.has(replaced));
  const described = describeModule(file, inherited);
  const settings = [...used].every((name) => workspace.modules.has(name)) ? undefined : workspace.settings;
  return { ...described, needsNames: [...described.needsNames, ...unasked], settings };
}

export default function readModules(
  manifests: readonly PackageManifest[],
  tree: Tree,
  files: readonly string[],
): Promise<Reading[]> {
  const modules = new Map<string, GoFile>();
  const uses: { dir: string; work: GoFile }[] = [];
  for (const manifest of manifests) {
    const file = parseGoFile(manifest);
    if (manifest.path.endsWith("go.mod")) modules.set(parentOf(manifest.path), file);
    for (const dir of file.uses) uses.push({ dir: resolveFrom(manifest.path, dir), work: file });
  }
  const dirs = new Map([...modules.keys()].map((dir) => [dir, dir]));
  const sources = groupBy(uses.length === 0 ? [] : files.filter((path) => path.endsWith(".go")), (path) =>
    nearestAbove(dirs, path),
  );
  const usesOf = groupBy(uses, ({ dir }) => dir);
  const workspaceOf = oncePer((work: GoFile) => {
    const used = [...modules].filter(([dir]) => usesOf.get(dir)?.some((use) => use.work === work));
    return new GoWorkspace(work, new Map(used), sources);
  });

  return readEachLater(manifests, async (manifest) => {
    if (manifest.path.endsWith("go.work")) {
      const gathers = { label: "the Go workspace", globs: parseGoFile(manifest).uses };
      return { ...NOTHING, codeless: true, mentions: [], gathers };
    }
    const dir = parentOf(manifest.path);
    const file = modules.get(dir) as GoFile;
    if (file.module === null) {
      // An empty go.mod is the usual way to keep other files out of a module.
      const hasCode = file.requires.size > 0 || tree.list(dir).some(({ name }) => name.endsWith(".go"));
      return hasCode ? unreadable(manifest, "it has no module line") : [];
    }
    // Several workspaces may use one module.
    const workspaces = usesOf.get(dir)?.map(({ work }) => workspaceOf(work));
    if (!workspaces) return describeModule(file);
    return Promise.all(workspaces.map((workspace) => describeIn(workspace, tree, dir, file)));
  });
}
