import { dirname, join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { realPathOf } from "chant-host/plugin-kit";
import { uncommittedFiles } from "chant-host/plugin-kit/git";

const FIND_DATA_IMPORTS = [
  ...["grep", "-z", "--only-matching", "--untracked", "-I"],
  ...["--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"],
  ...["--extended-regexp", String.raw`(from|import|require)[ (]*["']\.[^"']*\.(json|ya?ml)["']`],
  ...["--", "*.[jt]s", "*.[jt]sx", "*.[cm][jt]s"],
];

/** Both are by real path. */
export interface GitFacts {
  /** The files that git neither holds as they are nor ignores. */
  readonly uncommitted: ReadonlySet<string>;
  /** For each data file that some code imports, one file that does. */
  readonly importers: ReadonlyMap<string, string>;
}

async function importersIn(repository: Repository, root: string): Promise<Map<string, string>> {
  const { exitCode, stdout, stderr } = await repository.attempt(FIND_DATA_IMPORTS);
  // Status 1 says that nothing matched.
  if (exitCode > 1)
    throw new ChantError("git-failed", `git grep failed: ${stderr.trim()}`, {
      remedy: "Fix what git reports.",
    });
  const imports = stdout.toString().matchAll(/([^\0]+)\0[^"']*["'](.*)["']\n/g);
  return new Map(
    [...imports].map(([, file = "", specifier = ""]) => [
      realPathOf(join(root, dirname(file), specifier)),
      file,
    ]),
  );
}

export async function readGitFacts(repository: Repository): Promise<GitFacts> {
  const root = realPathOf(repository.root);
  const [files, importers] = await Promise.all([uncommittedFiles(repository), importersIn(repository, root)]);
  return { uncommitted: new Set(files.map(({ path }) => join(root, path.toString()))), importers };
}
