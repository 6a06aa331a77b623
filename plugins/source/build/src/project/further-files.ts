/** A further file must go when its entity does, or it would still be deployed. */
import { join } from "node:path";
import type { Outputs, PlannedFile, Plugin, Tree } from "chant-host/plugin";
import { groupBy, leadsOutside, pathFrom, realPathOf } from "chant-host/plugin-kit";
import type { BuildDocument, LocatedProblem } from "../../contract.ts";
import { digestOfFile, isListName, listNameFor, listText, parseList } from "./file-list.ts";
import type { ListedFile } from "./file-list.ts";
import { isBuiltFile } from "./format.ts";
import { handWrittenPaths } from "./hand-written.ts";

export interface FurtherFiles {
  readonly planned: readonly PlannedFile[];
  /** The files that are no longer built, and stay because they were edited. */
  readonly warnings: readonly LocatedProblem[];
}

async function readList(plugin: Plugin, tree: Tree, name: string): Promise<ListedFile[]> {
  const text = await tree.readText(name);
  return parseList(text ?? "", pathFrom(plugin.cwd, join(tree.root, name)));
}

/** What another output in the directory lists, or a person has taken over. */
async function claimedByOthers(plugin: Plugin, tree: Tree, ownList: string): Promise<string[]> {
  const paths = await handWrittenPaths(plugin, tree.root);
  for (const { name, type } of tree.list(".")) {
    if (type !== "file" || !isListName(name) || name === ownList) continue;
    for (const file of await readList(plugin, tree, name)) paths.push(join(tree.root, file.name));
  }
  return paths;
}

/** The listed files that are still there, and that nothing writes now. */
async function leftovers(
  plugin: Plugin,
  tree: Tree,
  output: string,
  built: readonly string[],
): Promise<ListedFile[]> {
  const list = listNameFor(output);
  const names = new Set(built);
  const dropped = (await readList(plugin, tree, list)).filter(({ name }) => !names.has(name));
  if (dropped.length === 0) return [];

  // By real path, since a file system may take two spellings for one name.
  const written = [output, ...built].map((name) => join(tree.root, name));
  const wanted = new Set(
    [...written, ...(await claimedByOthers(plugin, tree, list))].map((path) => realPathOf(path)),
  );
  const root = realPathOf(tree.root);
  return dropped.filter(({ name }) => {
    const path = realPathOf(join(tree.root, name));
    return !wanted.has(path) && !leadsOutside(pathFrom(root, path)) && tree.typeOf(name) === "file";
  });
}

function editedWarning(file: string, list: string): LocatedProblem {
  return {
    file,
    line: 1,
    column: 1,
    ruleId: "output-left-over",
    severity: "warning",
    message: "this file is no longer built, and stays because it was edited",
    remedy: `Delete it. To keep it as your own, delete its line in ${list}.`,
  };
}

/** The writes and removals that bring the further files of the output named `output` up to date in a directory. */
export async function planFurtherFiles(
  plugin: Plugin,
  directory: string,
  output: string,
  files: BuildDocument["files"],
): Promise<FurtherFiles> {
  const tree = plugin.workspaces.treeAt(directory);
  const list = listNameFor(output);
  const listed = Object.entries(files).map(([name, text]) => ({ name, digest: digestOfFile(text) }));
  const planned: PlannedFile[] = [];
  const warnings: LocatedProblem[] = [];

  const left = await leftovers(plugin, tree, output, Object.keys(files));
  for (const [name, versions] of groupBy(left, (file) => file.name)) {
    const path = join(directory, name);
    const content = await tree.readBytes(name, { maxBytes: Infinity });
    if (content && versions.some(({ digest }) => digest === digestOfFile(content))) {
      planned.push({ path, content: null, expected: content });
    } else {
      listed.push(...versions);
      warnings.push(editedWarning(pathFrom(plugin.cwd, path), list));
    }
  }
  // In this order, a killed build leaves no file that the list doesn't name.
  planned.push({ path: join(directory, list), content: listed.length > 0 ? listText(listed) : null });
  for (const [name, content] of Object.entries(files)) planned.push({ path: join(directory, name), content });
  return { planned, warnings };
}

/** What the output guard needs to know of a build's write. A file that is removed has been matched with its list. */
export function outputsOf(planned: readonly PlannedFile[], inputs: readonly string[]): Outputs {
  const removed = planned.flatMap(({ expected }) => (expected ? [expected] : []));
  return {
    inputs,
    recognises: (content) => isBuiltFile(content) || removed.some((old) => content.equals(old as Buffer)),
  };
}
