import type { Repository } from "chant-host/plugin";
import { parseTrailers, readCommit, trailerValues } from "chant-host/plugin-kit/git";
import type { Commit, Trailers } from "chant-host/plugin-kit/git";
import { SESSION_TRAILER, sessionTrailer } from "../../../shared/attribution.ts";
import type { Snapshot } from "../../contract.ts";

/** What a snapshot says of itself, besides its tree. */
export type Description = Pick<Snapshot, "branch" | "head" | "kind" | "label" | "by">;

export function messageOf({ branch, head, kind, label, by }: Description, session: string | null): string {
  const trailers = Object.entries({ Branch: branch, Head: head, Kind: kind, Label: label, By: by })
    .filter(([, value]) => value !== null)
    .map(([key, value]) => `Chant-Wip-${key}: ${value}\n`);
  return `chant wip: ${branch}${label === null ? "" : ` (${label})`}\n\n${sessionTrailer(session)}${trailers.join("")}`;
}

function trailersOf({ message }: Commit): Trailers {
  return parseTrailers(message.trimEnd().split("\n\n").at(-1) ?? "");
}

/** The agent session under which a snapshot was taken. */
export function sessionIn(commit: Commit): string | null {
  return trailerValues({ trailers: trailersOf(commit) }, SESSION_TRAILER)[0] ?? null;
}

/** By path from the git root, the commit that has a submodule's files. It is in the submodule's repository. */
export type SubmoduleCommits = ReadonlyMap<string, string>;

/** All that a snapshot saved, of which its own tree may lack some. */
export interface LocalPart {
  readonly tree: string;
  readonly submodules: SubmoduleCommits;
}

/** More trailers for a snapshot's message. A path may hold any character. */
export function submoduleTrailers(submodules: SubmoduleCommits): string {
  return [...submodules]
    .map(([path, commit]) => `Chant-Wip-Submodule: ${commit} ${encodeURIComponent(path)}\n`)
    .join("");
}

export function asLocalPart({ tree, message }: Commit): LocalPart {
  const trailers = [...message.matchAll(/^Chant-Wip-Submodule: (\w+) (\S+)$/gm)];
  return {
    tree,
    submodules: new Map(trailers.map(([, id = "", path = ""]) => [decodeURIComponent(path), id])),
  };
}

/** Any commit with the Branch and Head trailers is a snapshot. */
export function asSnapshot(commit: Commit | null): Snapshot | null {
  if (!commit) return null;
  const trailers = trailersOf(commit);
  const trailer = (key: string): string | null => trailerValues({ trailers }, `Chant-Wip-${key}`)[0] ?? null;
  const [branch, head] = [trailer("Branch"), trailer("Head")];
  if (branch === null || head === null) return null;
  return {
    commit: commit.id,
    tree: commit.tree,
    branch,
    head,
    kind: trailer("Kind") === "pre-restore" ? "pre-restore" : "save",
    label: trailer("Label"),
    by: trailer("By"),
    at: new Date(Number(/(\d+) [+-]\d+$/.exec(commit.committer)?.[1] ?? 0) * 1000).toISOString(),
  };
}

export interface Link {
  readonly commit: Commit;
  readonly snapshot: Snapshot;
}

/** The first-parent chain, newest first, down to the first commit that is no snapshot or is not wanted. */
export async function chainFrom(
  repository: Repository,
  tip: string,
  isWanted: (commit: string) => boolean = () => true,
): Promise<Link[]> {
  const chain: Link[] = [];
  let next: string | undefined = tip;
  while (next !== undefined && isWanted(next)) {
    const commit: Commit | null = await readCommit(repository, next);
    const snapshot = asSnapshot(commit);
    if (!commit || !snapshot) break;
    chain.push({ commit, snapshot });
    next = commit.parents[0];
  }
  return chain;
}
