import { historyService } from "chant-host/contracts/history";
import type { GitHistory } from "chant-host/contracts/history";
import { ChantError } from "chant-host/plugin";
import type { Base, Injected } from "chant-host/plugin";
import { identityService } from "../../contract.ts";
import type { Trust } from "../../contract.ts";
import { readHistory } from "../policy/history.ts";
import type { SignerHistory } from "../policy/history.ts";
import type { SignerSet } from "../policy/rotation.ts";

export const services = { identity: identityService, histories: historyService };

export type Services = Injected<typeof services>;

export interface AtBase {
  readonly repository: GitHistory;
  readonly base: Base;
  readonly trust: Trust;
  readonly history: SignerHistory;
  /** The last set that the history vouches for. */
  readonly set: SignerSet | null;
}

/** What the commands start from. They are governed, so `--base` has been taken into account. */
export async function readBase({ plugin, identity, histories }: Services): Promise<AtBase> {
  const repository = histories.of(plugin.git.open());
  const trust = await identity.trust();
  const { base } = trust;
  if (!base) {
    throw new ChantError("base-unusable", "there is no base to read the trust policy from", {
      remedy: "Commit to main or master, or pass --base <rev>.",
    });
  }
  const history = await readHistory(plugin, repository, base.commit);
  return { repository, base, trust, history, set: history.epochs.at(-1)?.set ?? null };
}
