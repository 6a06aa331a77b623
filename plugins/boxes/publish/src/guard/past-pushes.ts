/** A program that clears its environment starts a git that asks nobody. Its pushes still show in the reflogs. */
import type { Repository } from "chant-host/plugin";
import { localRefs, remoteNames } from "chant-host/plugin-kit/git";
import type { Refs } from "chant-host/plugin-kit/git";
import { trackingPrefix } from "./destination.ts";
import type { Push } from "./pushes.ts";

interface Move {
  readonly ref: string;
  readonly id: string;
  readonly isPush: boolean;
}

async function movesSince(repository: Repository, ref: string, earlier: string | undefined): Promise<Move[]> {
  const log = await repository.run(["log", "--walk-reflogs", "--format=%H %gs", ref, "--"]);
  const moves = log
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [id = ""] = line.split(" ", 1);
      return { ref, id, isPush: line.endsWith(" update by push") };
    });
  const end = moves.findIndex(({ id }) => id === earlier);
  return end < 0 ? moves : moves.slice(0, end);
}

async function pushedTo(repository: Repository, remote: string, before: Refs): Promise<Push> {
  const prefix = trackingPrefix(remote);
  const moves: Move[] = [];
  for (const [ref, id] of await localRefs(repository, prefix)) {
    if (before.get(ref) !== id) moves.push(...(await movesSince(repository, ref, before.get(ref))));
  }
  const earlier = [...before].flatMap(([ref, id]) => (ref.startsWith(prefix) ? id : []));
  const tips = moves.filter(({ isPush }) => isPush);
  const fetched = moves.filter(({ id }) => !tips.some((tip) => tip.id === id)).map(({ id }) => id);
  return { dir: repository.root, url: null, tips, theirs: [...earlier, ...fetched] };
}

/** The function that it gives tells what has been pushed since, to each remote. */
export async function watchPushes(repository: Repository): Promise<() => Promise<Push[]>> {
  const before = await localRefs(repository, "refs/remotes/");
  return async () =>
    Promise.all((await remoteNames(repository)).map((remote) => pushedTo(repository, remote, before)));
}
