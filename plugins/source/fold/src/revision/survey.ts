/** Finds where a checkout of a commit would differ from the objects that git has for it. */
import { join } from "node:path";
import type { Git, Repository, Tree } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import { GITLINK, ignoredPaths, ignoredTrees, withScratchIndex } from "chant-host/plugin-kit/git";

const SYMLINK = "120000";
const ENTRY = /(?<mode>\d+) \w+ (?<id>\w+)\t(?<path>[^\0]+)/g;
const ATTRIBUTE = /(?<path>[^\0]+)\0filter\0(?<driver>[^\0]*)\0/g;
const DECODER = /^filter\.(.+)\.(?:smudge|process)$/;

/** The repository or one of its submodules, at the commit that the revision has for it. */
export interface Part {
  readonly dir: string;
  readonly repository: Repository;
  readonly commit: string;
  readonly tree: Tree;
}

/** Paths are from the outermost repository's root. */
export interface Survey {
  /** Each comes after the one that holds it. */
  readonly parts: Part[];
  /** The commit of each submodule that this clone lacks. */
  readonly absentSubmodules: Map<string, string>;
  /** The target of each symbolic link. */
  readonly links: Map<string, string>;
  /** The driver of each file that a filter other than that of Git LFS would decode. */
  readonly filters: Map<string, string>;
  /** The files and whole directories of the working tree that no commit holds. */
  readonly ignored: Set<string>;
  /** Those of the directories that git does not ignore, though it ignores all that they hold. */
  readonly leftovers: Set<string>;
}

function recordsIn<Field extends string>(text: string, pattern: RegExp): Record<Field, string>[] {
  return [...text.matchAll(pattern)].map(({ groups }) => groups as Record<Field, string>);
}

export async function filterSettings(repository: Repository): Promise<string[]> {
  const keys = await repository.run(["config", "--list", "--name-only", "-z"]);
  return keys.split("\0").filter((key) => key.startsWith("filter."));
}

async function filteredAmong(
  { repository, commit }: Part,
  paths: readonly string[],
): Promise<Record<"path" | "driver", string>[]> {
  const drivers = new Set((await filterSettings(repository)).flatMap((key) => DECODER.exec(key)?.[1] ?? []));
  drivers.delete("lfs");
  if (drivers.size === 0) return [];
  const attributes = await withScratchIndex(repository, async (index) => {
    await index.run(["read-tree", "--no-sparse-checkout", commit]);
    return index.run(["check-attr", "--cached", "--stdin", "-z", "filter"], Buffer.from(paths.join("\0")));
  });
  return recordsIn<"path" | "driver">(attributes, ATTRIBUTE).filter(({ driver }) => drivers.has(driver));
}

async function addIgnored({ ignored, leftovers }: Survey, { dir, repository }: Part): Promise<void> {
  for (const path of [".git", ...(await ignoredPaths(repository))]) ignored.add(joinPath(dir, path));
  for (const entry of (await ignoredTrees(repository)).filter((path) => path.endsWith("/"))) {
    const path = joinPath(dir, entry.slice(0, -1));
    if (!ignored.has(path)) leftovers.add(path);
    ignored.add(path);
  }
}

async function addPart(survey: Survey, git: Git, place: Omit<Part, "tree">): Promise<void> {
  const { dir, repository, commit } = place;
  const part = { ...place, tree: await repository.tree(commit) };
  survey.parts.push(part);
  const listing = await repository.run(["ls-tree", "-r", "-z", "--full-tree", commit]);
  const entries = recordsIn<"mode" | "id" | "path">(listing, ENTRY);
  const paths = entries.map(({ path }) => path);
  for (const { path, driver } of await filteredAmong(part, paths))
    survey.filters.set(joinPath(dir, path), driver);
  await addIgnored(survey, part);

  for (const { mode, id, path } of entries) {
    if (mode === SYMLINK)
      survey.links.set(joinPath(dir, path), String((await repository.readObject(id))?.content ?? "/"));
    if (mode !== GITLINK) continue;
    const root = join(repository.root, path);
    const submodule = git.find(root);
    if (submodule?.root === root && (await submodule.readObject(id)))
      await addPart(survey, git, { dir: joinPath(dir, path), repository: submodule, commit: id });
    else survey.absentSubmodules.set(joinPath(dir, path), id);
  }
}

export async function surveyOf(git: Git, repository: Repository, commit: string): Promise<Survey> {
  const survey: Survey = {
    parts: [],
    absentSubmodules: new Map(),
    links: new Map(),
    filters: new Map(),
    ignored: new Set(),
    leftovers: new Set(),
  };
  await addPart(survey, git, { dir: ".", repository, commit });
  return survey;
}
