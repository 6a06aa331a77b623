import type { Location, Repository } from "chant-host/plugin";
import { refuseAny } from "../screen.ts";
import type { Services } from "../services.ts";
import { watchPushes } from "./past-pushes.ts";
import type { Push } from "./pushes.ts";
import { secretsIn } from "./screen-push.ts";

const STOPPED =
  "That push was stopped, and what else the publisher did stands. If the destination has that commit already, fetch from it first.";
const ESCAPED =
  "That was pushed by a git without chant's variables, so revoke it, and have the publisher pass its environment on.";

/** Judges the pushes of one run of a publisher. Each method fails with `publish-withheld` at a secret. */
export class PushGuard {
  readonly #services: Services;
  readonly #checkout: Repository;
  readonly #location: Location;
  readonly #admitted = new Set<string>();
  /** What the hook let by, and git has yet to pack. */
  readonly #unpacked = new Set<string>();

  constructor(services: Services, checkout: Repository, location: Location) {
    this.#services = services;
    this.#checkout = checkout;
    this.#location = location;
  }

  async admit(push: Push): Promise<void> {
    const isPacking = push.url === null;
    const tips = push.tips.filter(({ id }) => !(isPacking && this.#unpacked.has(id)));
    if (isPacking) for (const { id } of push.tips) this.#unpacked.delete(id);
    await this.#requireClean({ ...push, tips }, STOPPED);
    for (const { id } of tips) {
      this.#admitted.add(id);
      if (!isPacking) this.#unpacked.add(id);
    }
  }

  /** Judges afterwards what `work` pushed without asking. */
  async watching<Result>(work: () => Promise<Result>): Promise<Result> {
    const pushesSince = await watchPushes(this.#checkout);
    try {
      return await work();
    } finally {
      for (const push of await pushesSince()) {
        const tips = push.tips.filter(({ id }) => !this.#admitted.has(id));
        await this.#requireClean({ ...push, tips }, ESCAPED);
      }
    }
  }

  async #requireClean(push: Push, outcome: string): Promise<void> {
    if (push.tips.length === 0) return;
    const withheld = await secretsIn(this.#services, this.#checkout, push);
    refuseAny(this.#services.screen, withheld, outcome, this.#location);
  }
}
