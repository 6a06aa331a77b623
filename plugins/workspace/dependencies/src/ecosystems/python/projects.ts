import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import { readManifestText, selfAndAncestors } from "chant-host/plugin-kit";
import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf, resolveFrom } from "../../files/paths.ts";
import { readEachLater } from "../../formats/readings.ts";
import { hatchEnvironmentsIn } from "./hatch.ts";
import { withLocalModules } from "./local-modules.ts";
import { noxSessionsIn } from "./nox.ts";
import { readPipfile, readPyproject } from "./pyproject.ts";
import { addRequirements, inclusionIn, Needs, normalName } from "./requirements.ts";
import { installsByProject } from "./sessions.ts";
import { readSetupCfg, readSetupPy } from "./setuptools.ts";
import { requirementsByProject } from "./tox.ts";

type Reader = (
  manifest: PackageManifest,
  needs: Needs,
) => Pick<Package, "name" | "gathers" | "codeless"> & { files: string[] };

/** tox, nox and Hatch are read apart, as one file may speak of many projects. */
const readNothing: Reader = () => ({ name: null, files: [] });

const READERS: Readonly<Record<string, Reader>> = {
  "pyproject.toml": readPyproject,
  Pipfile: readPipfile,
  "tox.ini": readNothing,
  "tox.toml": readNothing,
  "hatch.toml": readNothing,
  "noxfile.py": () => ({ name: null, files: [], codeless: true }),
  "setup.cfg": readSetupCfg,
  "setup.py": readSetupPy,
};

/** pip takes a project's path from wherever it runs, which is the project's directory or one above it. */
function startsFrom(dir: string): string[] {
  return [...selfAndAncestors(dir)].map((above) => (above === "." ? "/" : `/${above}`));
}

/** Adds requirements files and all that they take in, and gives those as inputs. */
async function addFiles(tree: Tree, dir: string, needs: Needs, first: readonly Need[]): Promise<Need[]> {
  const files = new Map(first.map((need) => [need.target, need]));
  for (const { target } of files.values()) {
    const path = target.slice(1);
    const text = await readManifestText(tree, path);
    for (const included of text === null ? [] : addRequirements(needs, { path, text }, startsFrom(dir))) {
      const next = `/${resolveFrom(path, included.target)}`;
      if (!files.has(next)) files.set(next, { ...included, target: next });
    }
  }
  return [...files.values()];
}

/** A path from the root counts only if something is there, and `.` never means the root. */
function isMeant(tree: Tree, dir: string, { target }: Need): boolean {
  if (!target.startsWith("/")) return true;
  return target === "/" ? dir === "." : tree.typeOf(target.slice(1)) !== null;
}

function projectOf(path: string): string {
  const isInFolder = !READERS[posix.basename(path)] && posix.basename(parentOf(path)) === "requirements";
  return parentOf(isInFolder ? parentOf(path) : path);
}

async function readProject(tree: Tree, manifest: PackageManifest): Promise<Package> {
  const { path } = manifest;
  const needs = new Needs();
  const reader = READERS[posix.basename(path)];
  const dir = projectOf(path);
  const { name, files, ...rest } = reader?.(manifest, needs) ?? { name: null, files: [posix.basename(path)] };
  const inputs = await addFiles(
    tree,
    dir,
    needs,
    files.map((file) => ({ target: `/${resolveFrom(path, file)}`, at: [file] })),
  );
  const isUnnamed = name === null && path.endsWith("setup.py");
  return {
    codeless: name === null && !isUnnamed && !tree.list(dir).some((entry) => entry.name.endsWith(".py")),
    ...rest,
    name: name && normalName(name),
    aliases: isUnnamed ? [normalName(posix.basename(dir))] : undefined,
    dir: `/${dir}`,
    needsNames: needs.needsNames,
    needsPaths: needs.needsPaths.filter((need) => isMeant(tree, dir, need)),
    inputs,
  };
}

/** What tox, nox or Hatch installs for the tests of the project at `dir`, which only those tests get. */
async function readTested(
  tree: Tree,
  runner: PackageManifest,
  dir: string,
  lines: Iterable<string>,
): Promise<Package> {
  const needs = new Needs();
  const home = parentOf(runner.path);
  const files: Need[] = [];
  for (const line of lines) {
    const file = inclusionIn(line);
    const at = [posix.basename(line.split(" ").at(-1) ?? "")];
    if (file === undefined) needs.add(line, { at });
    else files.push({ target: `/${resolveFrom(runner.path, file)}`, at });
  }
  const inputs = await addFiles(tree, home, needs, files);
  const forTests = (need: Need): Need => ({ ...need, development: true, testOnly: true });
  return {
    name: null,
    codeless: true,
    dir: `/${dir}`,
    needsNames: needs.needsNames.map(forTests),
    needsPaths: needs.needsPaths.filter((need) => isMeant(tree, home, need)).map(forTests),
    inputs: inputs.map(forTests),
    settings: [runner.path],
    mentions: [],
  };
}

export default function readProjects(manifests: readonly PackageManifest[], tree: Tree): Promise<Reading[]> {
  const projects = new Map(manifests.map(({ path }) => [projectOf(path), projectOf(path)]));
  return readEachLater(manifests, async (manifest) => {
    const project = await readProject(tree, manifest);
    const sessions =
      posix.basename(manifest.path) === "noxfile.py"
        ? noxSessionsIn(await withLocalModules(manifest, tree))
        : await hatchEnvironmentsIn(manifest, tree);
    const tested = [
      ...requirementsByProject(manifest, tree, projects),
      ...installsByProject(sessions, parentOf(manifest.path), tree, projects),
    ];
    return [
      project,
      ...(await Promise.all(tested.map(([dir, lines]) => readTested(tree, manifest, dir, lines)))),
    ];
  });
}
