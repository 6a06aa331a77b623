import type { GitResult, Repository } from "chant-host/plugin";
import { LOST, lostRace, UNTRANSLATED, untilWon } from "../branch/races.ts";

const NETWORK = { env: { ...UNTRANSLATED, GIT_TERMINAL_PROMPT: "0" }, timeoutMs: 120_000 };
const FETCH_ONLY_THIS = [
  "--no-tags",
  "--no-prune-tags",
  "--no-recurse-submodules",
  "--no-write-fetch-head",
  "--refmap=",
];
/** A pre-push hook is there to test code, and these refs hold none. */
const PUSH_ONLY_THIS = ["--no-verify", "--no-follow-tags", "--recurse-submodules=no"];

export interface PushFailure {
  readonly state: "unreachable" | "rejected";
  readonly reason: string;
}

function firstLine({ stderr }: GitResult): string {
  const line = stderr.split("\n").find((text) => text.trim() !== "") ?? "git gave no reason";
  // A remote's URL may carry a token.
  return line
    .trim()
    .replace(/^fatal: /, "")
    .replaceAll(/(:\/\/)[^/@\s]+@/g, "$1***@");
}

/**
 * Makes the refs that start with `to` mirror the remote's that start with `from`, and gives null or why it
 * could not. A pattern lets a ref be absent there, which a plain name would not.
 */
export function mirror(
  repository: Repository,
  remote: string,
  from: string,
  to: string,
): Promise<string | null> {
  const args = ["fetch", "--quiet", "--prune", ...FETCH_ONLY_THIS, "--", remote, `+${from}*:${to}*`];
  return untilWon(async () => {
    const result = await repository.attempt(args, NETWORK);
    if (result.exitCode === 0) return null;
    return lostRace(result) ? LOST : firstLine(result);
  });
}

/** Null when the remote took it. A null object deletes the ref. */
export async function pushRef(
  repository: Repository,
  remote: string,
  update: { readonly ref: string; readonly object: string | null; readonly flags?: readonly string[] },
): Promise<PushFailure | null> {
  const { ref, object, flags = [] } = update;
  const args = ["push", "--porcelain", ...PUSH_ONLY_THIS, ...flags, "--", remote, `${object ?? ""}:${ref}`];
  const result = await repository.attempt(args, NETWORK);
  if (result.exitCode === 0) return null;
  const rejection = /^!\t.*\t(.*)$/m.exec(result.stdout.toString())?.[1];
  return rejection
    ? { state: "rejected", reason: rejection }
    : { state: "unreachable", reason: firstLine(result) };
}
