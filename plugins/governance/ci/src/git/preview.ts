/** Reads a remote's branch in a scratch repository that borrows this one's objects, so that this one stays as it is. */
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { GitOptions, Repository } from "chant-host/plugin";
import { FETCH, readRemote } from "./network.ts";

const TRANSPORT_KEYS =
  "^(remote|url|http|credential|protocol|ssh|transfer|safe)\\.|^core\\.(sshcommand|askpass|gitproxy)$";

/** The settings that reach the remote, as they are for this repository. Some depend on its path, and some are secret. */
async function transportSettings(repository: Repository): Promise<Record<string, string>> {
  const listing = await repository.run(["config", "-z", "--get-regexp", TRANSPORT_KEYS]);
  const entries = listing.split("\0").filter(Boolean);
  const env: Record<string, string> = {
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_PARAMETERS: "",
    GIT_CONFIG_COUNT: String(entries.length),
  };
  for (const [index, entry] of entries.entries()) {
    const [key = "", ...lines] = entry.split("\n");
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = lines.length > 0 ? lines.join("\n") : "true";
  }
  return env;
}

/** `env` points git at the repository that has the tip. */
export type TipReader<Result> = (tip: string, env?: GitOptions["env"]) => Promise<Result>;

export async function previewBranch<Result>(
  repository: Repository,
  { remote, ref, deepen }: { remote: string; ref: string; deepen: boolean },
  read: TipReader<Result>,
): Promise<Result> {
  const paths = ["--path-format=absolute", "--git-path", "objects", "--git-path", "shallow"];
  const facts = await repository.run(["rev-parse", "--show-object-format", ...paths]);
  const [format = "", objects = "", shallow = ""] = facts.split("\n");
  const scratch = await mkdtemp(join(tmpdir(), "chant-ci-"));
  try {
    const env = {
      ...(await transportSettings(repository)),
      GIT_DIR: scratch,
      GIT_COMMON_DIR: scratch,
      GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    };
    await repository.run(["init", "--quiet", `--object-format=${format}`], { env });
    await writeFile(join(scratch, "objects/info/alternates"), `${objects}\n`);
    const isShallow = existsSync(shallow);
    if (isShallow) await copyFile(shallow, join(scratch, "shallow"));

    const flags = ["--no-auto-gc", ...(isShallow && deepen ? ["--unshallow"] : [])];
    await readRemote(repository, remote, [...FETCH, ...flags, "--", remote, `${ref}:refs/tip`], { env });
    return await read("refs/tip", env);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
