import type { GitResult, Repository } from "chant-host/plugin";
import { LOST, lostRace, UNTRANSLATED, untilWon } from "./races.ts";

const NETWORK = { env: { ...UNTRANSLATED, GIT_TERMINAL_PROMPT: "0" }, timeoutMs: 120_000 };
const FETCH_ONLY_THIS = [
  "--no-tags",
  "--no-prune-tags",
  "--no-recurse-submodules",
  "--no-write-fetch-head",
  "--refmap=",
];
/** A pre-push hook judges code that is offered as finished, which these refs are not. */
const PUSH_ONLY_THIS = ["--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
const PUSH_VERDICT = /^(.)\t[^:\t]*:([^\t]+)\t(.*)$/gm;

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

/** Object ids by full ref name. */
export type Refs = ReadonlyMap<string, string>;

/** Object ids by ref, from git's lines of an id, a tab and a name. */
export function parseRefs(listing: string): Map<string, string> {
  return new Map(Array.from(listing.matchAll(/^(\w+)\t(.+)$/gm), ([, id = "", ref = ""]) => [ref, id]));
}

/** In order of ref. Anywhere else, git takes even a full name for a tag of that name if the ref is missing. */
export async function localRefs(
  repository: Repository,
  ...prefixes: readonly string[]
): Promise<Map<string, string>> {
  return parseRefs(
    await repository.run(["for-each-ref", "--format=%(objectname)%09%(refname)", ...prefixes]),
  );
}

export interface RemoteRefs {
  readonly tips: ReadonlyMap<string, string>;
  /** The branch that HEAD names there, if HEAD was asked for. */
  readonly headBranch: string | null;
}

/** The remote's refs that match a pattern. Null if it does not answer. */
export async function listRemote(
  repository: Repository,
  remote: string,
  patterns: readonly string[],
): Promise<RemoteRefs | null> {
  const result = await repository.attempt(["ls-remote", "--symref", "--", remote, ...patterns], NETWORK);
  if (result.exitCode !== 0) return null;
  const listing = result.stdout.toString();
  const headBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null;
  return { tips: parseRefs(listing), headBranch };
}

/**
 * Makes the refs that start with each value mirror the remote's that start with its key, and gives null or
 * why it could not. A pattern lets a ref be absent there, which a plain name would not.
 */
export function mirror(
  repository: Repository,
  remote: string,
  prefixes: Readonly<Record<string, string>>,
): Promise<string | null> {
  const refspecs = Object.entries(prefixes).map(([from, to]) => `+${from}*:${to}*`);
  const args = ["fetch", "--quiet", "--prune", ...FETCH_ONLY_THIS, "--", remote, ...refspecs];
  return untilWon(async () => {
    const result = await repository.attempt(args, NETWORK);
    if (result.exitCode === 0) return null;
    return lostRace(result) ? LOST : firstLine(result);
  });
}

export interface RefUpdate {
  readonly ref: string;
  /** Null deletes the ref. */
  readonly object: string | null;
}

/** Why each ref that the remote did not take failed. The others stand, since the push is not atomic. */
export async function pushRefs(
  repository: Repository,
  remote: string,
  updates: readonly RefUpdate[],
  flags: readonly string[] = [],
): Promise<Map<string, PushFailure>> {
  const refspecs = updates.map(({ ref, object }) => `${object ?? ""}:${ref}`);
  const args = ["push", "--porcelain", ...PUSH_ONLY_THIS, ...flags, "--", remote, ...refspecs];
  const result = await repository.attempt(args, NETWORK);
  const failures = new Map<string, PushFailure>();
  if (result.exitCode === 0) return failures;

  for (const { ref } of updates) failures.set(ref, { state: "unreachable", reason: firstLine(result) });
  for (const [, flag, ref = "", reason = ""] of result.stdout.toString().matchAll(PUSH_VERDICT)) {
    if (flag === "!") failures.set(ref, { state: "rejected", reason });
    else failures.delete(ref);
  }
  return failures;
}

/** Null when the remote took it. */
export async function pushRef(
  repository: Repository,
  remote: string,
  update: RefUpdate & { readonly flags?: readonly string[] },
): Promise<PushFailure | null> {
  return (await pushRefs(repository, remote, [update], update.flags)).get(update.ref) ?? null;
}
