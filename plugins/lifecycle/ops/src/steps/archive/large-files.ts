/** A commit has only pointers to the files that Git LFS keeps. */
import { writeFile } from "node:fs/promises";
import { posix } from "node:path";
import type { Repository } from "chant-host/plugin";
import { quotePath, withScratchIndex } from "chant-host/plugin-kit/git";
import type { Confinement } from "chant-host/plugin-kit/git";

const POINTER = "version https://git-lfs.github.com/spec/v1";

/** Each of these would otherwise leave a pointer in place without a word. */
const EVERY_FILE = [
  "filter.lfs.process=git-lfs filter-process",
  "filter.lfs.required=true",
  "lfs.fetchinclude=",
  "lfs.fetchexclude=",
  "lfs.skipdownloaderrors=false",
];

/** The pointers below a directory that the commit's attributes give to LFS. Paths are from the git root. */
export async function largeFilesIn(
  repository: Repository,
  commit: string,
  dir: string,
  { settings, env }: Confinement,
): Promise<string[]> {
  const search = ["--literal-pathspecs", "grep", "--no-color", "-lzF", "-e", POINTER, commit, "--", dir];
  const found = (await repository.attempt(search)).stdout.toString();
  if (found === "") return [];

  const listing = await withScratchIndex(repository, async (index) => {
    await index.run(["read-tree", commit]);
    const args = [...settings, "check-attr", "--cached", "-z", "--stdin", "filter"];
    return repository.run(args, { env: { ...env, ...index.env }, input: found.replaceAll(`${commit}:`, "") });
  });
  return Array.from(listing.matchAll(/([^\0]+)\0filter\0lfs\0/g), ([, path = ""]) => path);
}

/** Git may archive a directory without the attributes above it, so the files are named again, from there and from the root. */
export async function withContentOf(
  files: readonly string[],
  dir: string,
  attributesFile: string,
  { settings, env }: Confinement,
): Promise<Confinement> {
  const patterns = files
    .flatMap((path) => [path, posix.relative(dir, path)])
    .map((path) => quotePath(`/${path.replaceAll(/[\\*?[]/g, "\\$&")}`));
  await writeFile(attributesFile, patterns.map((pattern) => `${pattern} filter=lfs\n`).join(""));
  const added = [...EVERY_FILE, `core.attributesFile=${attributesFile}`].flatMap((setting) => [
    "-c",
    setting,
  ]);
  return {
    settings: [...settings, ...added],
    env: { ...env, GIT_LFS_SKIP_SMUDGE: "0", GIT_LFS_SKIP_DOWNLOAD_ERRORS: "0", GIT_TERMINAL_PROMPT: "0" },
  };
}
