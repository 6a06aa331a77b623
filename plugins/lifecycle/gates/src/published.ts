/** The remote's default branch must open a gate too, where base is another commit. */
import type { SyncResult } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import type { GateRequest } from "../contract.ts";
import { decide } from "./decide.ts";
import type { GateLine } from "./lines.ts";
import { loadRules } from "./rules.ts";
import type { GateRules } from "./rules.ts";

/** Fails unless the lines, which open the gate at base, open it there as well. */
export async function requireOpenOnRemote(
  rules: GateRules,
  request: GateRequest,
  lines: readonly GateLine[],
  fetched: SyncResult,
): Promise<void> {
  const { gate, published } = request;
  if (published?.isCurrent === false && fetched.state === "synced") {
    throw new ChantError(
      "ledger-unreachable",
      `${fetched.remote} did not give the rules of the gate "${gate}"`,
      {
        remedy: "It answers again, so run again. The approval still stands.",
      },
    );
  }
  if (!published?.apart) return;

  const { commit, name, remedy } = published.apart;
  const refusal = (reason: string): ChantError =>
    new ChantError(
      "gate-rules-differ",
      `${name} is not this clone's base, and keeps the gate "${gate}" shut: ${reason}`,
      { remedy },
    );
  const theirs = await loadRules(await rules.plugin.governed({ base: commit }));
  if (theirs.ruleOf(gate) && !rules.ruleOf(gate)) throw refusal("it is a signed gate there");
  const { passed, ignored } = decide(theirs, lines, request);
  if (!passed) throw refusal([...ignored.values()].join("; ") || "too few approvals count there");
}
