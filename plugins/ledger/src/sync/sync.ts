import { LOST, swapRef, untilWon } from "@chant-host/lib/git/races";
import { contains, defaultRemote, tipOf } from "@chant-host/lib/git/refs";
import { mirror, pushRef } from "@chant-host/lib/git/remote";
import type { PushFailure } from "@chant-host/lib/git/remote";
import { gitService } from "chant-host/plugin";
import type { Plugin, Repository } from "chant-host/plugin";
import type { RefusedWrite, SyncResult } from "../../contract.ts";
import { BRANCH, trackingRef } from "../branch/tips.ts";
import { replay } from "./replay.ts";

/** A push may lose to one that has not finished yet, so a rejection is believed only when it repeats. */
const REJECTIONS_BELIEVED = 3;

/** One exchange with the remote. It adds up what its replays did. */
class Exchange {
  replayed = 0;
  readonly refused: RefusedWrite[] = [];
  readonly #plugin: Plugin;
  readonly #repository: Repository;
  readonly #remote: string;

  constructor(plugin: Plugin, repository: Repository, remote: string) {
    this.#plugin = plugin;
    this.#repository = repository;
    this.#remote = remote;
  }

  async fetch(): Promise<PushFailure | null> {
    const reason = await mirror(this.#repository, this.#remote, { [BRANCH]: trackingRef(this.#remote) });
    if (reason !== null) return { state: "unreachable", reason };
    await untilWon(() => this.#catchUp());
    return null;
  }

  push(): Promise<PushFailure | null> {
    const rejections = new Map<string, number>();
    return untilWon(async () => {
      const local = await tipOf(this.#repository, BRANCH);
      if (local === null) return null;
      const failure = await pushRef(this.#repository, this.#remote, { ref: BRANCH, object: local });
      if (!failure) return this.#remember(local);
      if (failure.state === "unreachable") return failure;

      rejections.set(local, (rejections.get(local) ?? 0) + 1);
      if (rejections.get(local) === REJECTIONS_BELIEVED) return failure;
      return (await this.fetch()) ?? this.#pushAgain();
    });
  }

  /** Tries at once, since any pause gives other clones time to make the replay stale. */
  async #pushAgain(): Promise<null | typeof LOST> {
    const local = await tipOf(this.#repository, BRANCH);
    const failure = local && (await pushRef(this.#repository, this.#remote, { ref: BRANCH, object: local }));
    return local && !failure ? this.#remember(local) : LOST;
  }

  /** Git does this itself, except in a single-branch clone. */
  async #remember(pushed: string): Promise<null> {
    const ref = trackingRef(this.#remote);
    await swapRef(this.#repository, ref, await tipOf(this.#repository, ref), pushed);
    return null;
  }

  async #catchUp(): Promise<null | typeof LOST> {
    const repository = this.#repository;
    const [local, remote] = await Promise.all([
      tipOf(repository, BRANCH),
      tipOf(repository, trackingRef(this.#remote)),
    ]);
    if (remote === null || (local !== null && (await contains(repository, local, remote)))) return null;
    if (local === null || (await contains(repository, remote, local)))
      return (await swapRef(repository, BRANCH, local, remote)) ? null : LOST;

    const outcome = await replay(await this.#plugin.governed(), repository, { local, remote });
    if (outcome === LOST) return LOST;
    this.replayed = outcome.replayed;
    this.refused.push(...outcome.refused);
    return null;
  }
}

function describeFailure(
  direction: "fetch" | "push",
  remote: string,
  { state, reason }: PushFailure,
): string {
  const what = `${remote} ${state === "rejected" ? "rejected the ledger" : "is unreachable"} (${reason})`;
  return direction === "fetch"
    ? `${what}, so the local ledger may be behind`
    : `${what}. The facts are stored locally, and \`chant ledger push\` delivers them later`;
}

export default async function sync(plugin: Plugin, direction: "fetch" | "push"): Promise<SyncResult> {
  const repository = (await plugin.resolve(gitService)).open();
  const remote = await defaultRemote(repository);
  if (remote === null) {
    const commit = await tipOf(repository, BRANCH);
    return { state: "no-remote", remote, commit, replayed: 0, refused: [], warning: null };
  }

  const exchange = new Exchange(plugin, repository, remote);
  const failure = await exchange[direction]();
  const { replayed, refused } = exchange;
  const warnings = [
    ...refused.map(
      ({ message, reason, ref }) => `"${message}" could not be replayed (${reason}), and is kept at ${ref}`,
    ),
    ...(failure ? [describeFailure(direction, remote, failure)] : []),
  ];
  const commit = await tipOf(repository, BRANCH);
  return {
    state: failure?.state ?? "synced",
    remote,
    commit,
    replayed,
    refused,
    warning: warnings.join("; ") || null,
  };
}
