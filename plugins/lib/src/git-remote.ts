import type { GitOptions, GitResult, Repository } from "chant-host/plugin";

/** For a git command that reaches a remote: it never prompts, and its messages can be matched. */
export const NETWORK: GitOptions = { env: { GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" }, timeoutMs: 120_000 };

export async function remoteNames(repository: Repository): Promise<string[]> {
  return (await repository.run(["remote"])).split("\n").filter(Boolean);
}

/** `origin`, else the only remote, else null. A guess among several could push to someone else's repository. */
export async function defaultRemote(repository: Repository): Promise<string | null> {
  const names = await remoteNames(repository);
  if (names.includes("origin")) return "origin";
  return names.length === 1 ? (names[0] ?? null) : null;
}

/** The first line of git's complaint, without the credentials that a remote's URL may hold. */
export function complaintOf({ stderr }: GitResult): string {
  const [line] = stderr.trim().split("\n");
  return (line || "git gave no reason")
    .trim()
    .replace(/^fatal: /, "")
    .replaceAll(/:\/\/[^/\s]*@/g, "://");
}
