/** A tar of what a checkout of a commit has, with the content of its large files and submodules. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { stepFailed } from "chant-host/lexicon-kit";
import type { Git, Repository } from "chant-host/plugin";
import { someOf } from "chant-host/plugin-kit";
import { GITLINK, withoutOwnAttributes } from "chant-host/plugin-kit/git";
import { largeFilesIn, withContentOf } from "./large-files.ts";
import { appendTar, outlineOf } from "./tar.ts";

/** The digest must be the same on the machine that approves and the one that ships. */
const SAME_EVERYWHERE = ["core.autocrlf=false", "core.eol=lf", "tar.umask=0022"].flatMap((setting) => [
  "-c",
  setting,
]);
const SUBMODULE_ENTRY = new RegExp(`\\x00${GITLINK} commit (\\w+)\\t([^\\0]+)`, "g");

export interface Source {
  readonly repository: Repository;
  readonly commit: string;
  /** From the repository's root. */
  readonly dir: string;
  /** What its paths start with in the tar. */
  readonly prefix: string;
}

function writeOwnFiles(
  { repository, commit, dir, prefix }: Source,
  output: string,
  scratch: string,
): Promise<void> {
  return withoutOwnAttributes(repository, repository.root, async (confinement) => {
    const large = await largeFilesIn(repository, commit, dir, confinement);
    const { settings, env } =
      large.length > 0
        ? await withContentOf(large, dir, join(scratch, "attributes"), confinement)
        : confinement;
    // Archiving the commit from inside the directory dates the files by the commit. Archiving its tree would use the clock.
    const args = ["archive", "--format=tar", `--prefix=${prefix}`, `--output=${output}`, commit];
    const options = { cwd: join(repository.root, dir), env };
    const { exitCode, stderr } = await repository.attempt(
      [...SAME_EVERYWHERE, ...settings, ...args],
      options,
    );
    if (exitCode === 0) return;

    const reason = stderr.trim().split("\n").at(-1);
    if (large.length === 0)
      throw stepFailed(`git could not archive ${dir}: ${reason}`, "Fix what git reports.");
    throw stepFailed(
      `Git LFS did not give the content of all of ${someOf(large)}: ${reason}`,
      `Install git-lfs, and run \`git lfs fetch\` in ${repository.root}.`,
    );
  });
}

/** Those that the tar has an empty directory for. Attributes may leave others out. */
async function submodulesIn(git: Git, source: Source, tar: string): Promise<Source[]> {
  const cwd = join(source.repository.root, source.dir);
  const listing = await source.repository.run(["ls-tree", "-r", "-z", source.commit], { cwd });
  const entries = [...`\0${listing}`.matchAll(SUBMODULE_ENTRY)];
  if (entries.length === 0) return [];

  const { paths } = await outlineOf(tar);
  const submodules: Source[] = [];
  for (const [, commit = "", path = ""] of entries) {
    const prefix = `${posix.join(source.prefix, path)}/`;
    if (!paths.has(prefix)) continue;
    const repository = git.find(join(cwd, path));
    if (repository?.root !== join(cwd, path) || !(await repository.readObject(commit))) {
      throw stepFailed(
        `the submodule ${prefix} is not checked out, or lacks the commit ${commit.slice(0, 12)}`,
        "Run `git submodule update --init --recursive`, or mark it export-ignore in a .gitattributes beside it.",
      );
    }
    submodules.push({ repository, commit, dir: ".", prefix });
  }
  return submodules;
}

export async function writeTar(git: Git, source: Source, output: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), "chant-archive-"));
  try {
    await writeOwnFiles(source, output, scratch);
    for (const submodule of await submodulesIn(git, source, output)) {
      const part = join(scratch, "part.tar");
      await writeTar(git, submodule, part);
      await appendTar(output, part);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
