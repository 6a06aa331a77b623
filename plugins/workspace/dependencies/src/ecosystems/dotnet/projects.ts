import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import type { Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { NOTHING, readEachLater } from "../../formats/readings.ts";
import { Evaluation } from "./evaluation.ts";
import { BuildFiles, PROJECT_FILE } from "./files.ts";

const IN_SOLUTION = /"([^"]+\.\w+proj)"/g;

async function readProject({ path }: PackageManifest, files: BuildFiles): Promise<Package> {
  const { needsNames, needsPaths, inputs, mentions, doubts } = await Evaluation.of(path, files);
  const name = posix.basename(path).toLowerCase();
  return {
    name,
    title: posix.parse(path).name,
    needsNames,
    needsPaths,
    inputs,
    mentions,
    doubts: doubts.length === 0 ? undefined : doubts,
  };
}

function readSolution({ text }: PackageManifest): Package {
  const globs = [...text.matchAll(IN_SOLUTION)].map(([, path = ""]) => parentOf(path.replaceAll("\\", "/")));
  return { ...NOTHING, codeless: true, mentions: [], gathers: { label: "the .NET solution", globs } };
}

export default function readProjects(
  manifests: readonly PackageManifest[],
  tree: Tree,
  paths: readonly string[],
): Promise<Reading[]> {
  const projects = manifests.map(({ path }) => path).filter((path) => PROJECT_FILE.test(path));
  const files = new BuildFiles(tree, projects, paths);
  return readEachLater(manifests, async (manifest) =>
    PROJECT_FILE.test(manifest.path) ? readProject(manifest, files) : readSolution(manifest),
  );
}
