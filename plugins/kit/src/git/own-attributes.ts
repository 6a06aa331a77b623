import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { Repository } from "chant-host/plugin";

/** What a git command is given, so that it takes attributes from `.gitattributes` files alone. */
export interface Confinement {
  readonly settings: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

const LOCATE = ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"];
const NOT_SHARED = new Set(["info", "HEAD", "index", "worktrees", "config.worktree"]);

function confinementTo(gitDir: string, workTree: string): Confinement {
  return {
    settings: ["-c", `core.attributesFile=${devNull}`],
    env: { GIT_DIR: gitDir, GIT_WORK_TREE: workTree, GIT_ATTR_NOSYSTEM: "1" },
  };
}

/**
 * Keeps the attributes of this machine and clone out of commands that name commits by id. No setting turns
 * `info/attributes` off, so where there is one, git gets a directory of links to everything else.
 */
export async function withoutOwnAttributes<Result>(
  repository: Repository,
  workTree: string,
  work: (confinement: Confinement) => Promise<Result>,
): Promise<Result> {
  const [gitDir = "", commonDir = ""] = (await repository.run(LOCATE)).split("\n");
  if (!existsSync(join(commonDir, "info/attributes"))) return work(confinementTo(gitDir, workTree));

  const standIn = mkdtempSync(join(tmpdir(), "chant-git-"));
  try {
    for (const name of readdirSync(commonDir).filter((entry) => !NOT_SHARED.has(entry)))
      symlinkSync(join(commonDir, name), join(standIn, name));
    writeFileSync(join(standIn, "HEAD"), "ref: refs/heads/chant/unborn\n");
    return await work(confinementTo(standIn, workTree));
  } finally {
    rmSync(standIn, { recursive: true, force: true });
  }
}
