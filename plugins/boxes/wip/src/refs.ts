import type { RefClass } from "../contract.ts";

export const SNAPSHOTS = "refs/chant/wip/";
/** Then a snapshot's id. It has that snapshot with all that may not leave. No class covers these, so they are never pushed. */
export const LOCAL_ONLY = "refs/chant/wip-local/";
/** Then a checkpoint's id. It has the files that the restore replaced and git's filters alter, as they were on disk. */
export const UNFILTERED = `${LOCAL_ONLY}unfiltered/`;

/** What each class's refs start with. The ledger's is its whole name. */
export const PREFIXES: Readonly<Record<RefClass, string>> = {
  work: "refs/heads/chant/work/",
  kept: "refs/chant/kept/",
  wip: SNAPSHOTS,
  ledger: "refs/heads/chant/lifecycle",
};

export function classOf(ref: string, classes: readonly RefClass[]): RefClass | undefined {
  return classes.find((name) =>
    name === "ledger" ? ref === PREFIXES.ledger : ref.startsWith(PREFIXES[name]),
  );
}

/** Where the remote's last seen value of a ref is kept. */
export function replicaOf(remote: string, ref: string): string {
  return `refs/chant/replica/${remote}/${ref.slice("refs/".length)}`;
}

/** Git's own copy of a remote branch. Any other ref has none. */
export function trackingOf(remote: string, ref: string): string | null {
  return ref.startsWith("refs/heads/") ? `refs/remotes/${remote}/${ref.slice("refs/heads/".length)}` : null;
}
