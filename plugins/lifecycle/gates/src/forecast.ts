/** What a run would decide now, for `status` and `approve`, which have only an earlier run's request. */
import { oncePer } from "chant-host/plugin-kit";
import { heldToQuorum } from "../../shared/quorum.ts";
import { opQuorumsPoint } from "../contract.ts";
import type { OpQuorum } from "../contract.ts";
import { decide } from "./decide.ts";
import type { GateLine } from "./lines.ts";
import { decideJointly } from "./published.ts";
import type { Apart, GateQuestion, JointDecision } from "./published.ts";
import type { GateRules } from "./rules.ts";

export interface Request extends GateQuestion {
  readonly op: string;
  /** Of the ledger that holds it. */
  readonly prefix: string;
}

/** What the Ops of base and of the remote's default branch ask for today. */
const reviewedQuorums = oncePer(async ({ plugin }: GateRules, apart: Apart): Promise<OpQuorum[]> => {
  const commits = [plugin.rules.base?.commit, apart?.commit].flatMap((commit) => commit ?? []);
  const quorums: OpQuorum[] = [];
  for (const source of plugin.contributions(opQuorumsPoint)) {
    const quorumsAt = await source.load();
    for (const commit of commits) quorums.push(...(await quorumsAt(commit)));
  }
  return quorums;
});

/** The Ops and the remote are looked at only once the request's own terms are met. */
export async function forecast(
  rules: GateRules,
  lines: readonly GateLine[],
  request: Request,
  remoteBranch: () => Promise<Apart>,
): Promise<JointDecision> {
  const asRequested = decide(rules, lines, request);
  if (!asRequested.passed) return asRequested;

  const apart = await remoteBranch();
  let { quorum } = request;
  for (const asked of await reviewedQuorums(rules, apart)) {
    if (asked.op !== request.op || asked.gate !== request.gate) continue;
    const { prefix } = await rules.ledger.locate(asked.dir);
    if (prefix === request.prefix) quorum = heldToQuorum(quorum, asked.quorum);
  }
  return decideJointly(rules, lines, { ...request, quorum }, apart);
}
