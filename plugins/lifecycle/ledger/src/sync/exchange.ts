import type { GitHistory } from "chant-host/contracts/history";
import type { Plugin } from "chant-host/plugin";
import { contains, LOST, mirror, pushRef, swapRef, tipOf, untilWon } from "chant-host/plugin-kit/git";
import type { PushFailure } from "chant-host/plugin-kit/git";
import type { RefusedWrite } from "../../contract.ts";
import { droppedLines } from "../branch/dropped.ts";
import type { DroppedLines } from "../branch/dropped.ts";
import { BRANCH, newestTip, trackingRef } from "../branch/tips.ts";
import { CLAIMS, FETCHED_CLAIMS } from "../claims/refs.ts";
import { deliverClaims } from "../claims/remote.ts";
import { replay } from "./replay.ts";
import type { Replay } from "./replay.ts";

/** A push may lose to one that has not finished yet, so a rejection is believed only when it repeats. */
const REJECTIONS_BELIEVED = 3;

export type Failure =
  PushFailure | { readonly state: "rewritten"; readonly dropped: readonly DroppedLines[] };

/** One exchange with the remote. It adds up what its replays did. */
export class Exchange {
  replayed = 0;
  readonly refused: RefusedWrite[] = [];
  readonly #plugin: Plugin;
  readonly #repository: GitHistory;
  readonly #remote: string;

  constructor(plugin: Plugin, repository: GitHistory, remote: string) {
    this.#plugin = plugin;
    this.#repository = repository;
    this.#remote = remote;
  }

  async fetch(): Promise<Failure | null> {
    await this.#keepWhatWasSeen();
    const reason = await mirror(this.#repository, this.#remote, {
      [BRANCH]: trackingRef(this.#remote),
      [CLAIMS]: FETCHED_CLAIMS,
    });
    if (reason !== null) return { state: "unreachable", reason };
    return untilWon(() => this.#catchUp());
  }

  async push(): Promise<Failure | null> {
    // Claims go first, so that nobody finds what they mark as used without them.
    const undelivered = await deliverClaims(this.#repository, this.#remote);
    if (undelivered?.state === "unreachable") return undelivered;

    const rejections = new Map<string, number>();
    return untilWon<Failure | null>(async () => {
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

  /** A fetch overwrites the remote's copy, which may hold lines that the local branch does not have yet. */
  async #keepWhatWasSeen(): Promise<void> {
    const repository = this.#repository;
    await swapRef(repository, BRANCH, await tipOf(repository, BRANCH), await newestTip(repository));
  }

  async #catchUp(): Promise<Failure | null | typeof LOST> {
    const repository = this.#repository;
    const [local, remote] = await Promise.all([
      tipOf(repository, BRANCH),
      tipOf(repository, trackingRef(this.#remote)),
    ]);
    if (remote === null || (local !== null && (await contains(repository, local, remote)))) return null;

    const next = await this.#combine(local, remote);
    if (next === LOST) return LOST;
    if (next.dropped.length > 0) return { state: "rewritten", dropped: next.dropped };
    if (!(await swapRef(repository, BRANCH, local, next.tip))) return LOST;
    this.replayed = next.replayed || this.replayed;
    this.refused.push(...next.refused);
    return null;
  }

  async #combine(local: string | null, remote: string): Promise<Replay | typeof LOST> {
    const repository = this.#repository;
    if (local !== null && !(await contains(repository, remote, local)))
      return replay(await this.#plugin.governed(), repository, { local, remote });
    const dropped = local === null ? [] : await droppedLines(repository, local, remote);
    return { tip: remote, dropped, replayed: 0, refused: [] };
  }
}
