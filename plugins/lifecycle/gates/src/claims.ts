/** An approval is used once. What says so is a claim, since whoever can push can wind the ledger branch back. */
import { hash } from "node:crypto";
import type { ResolutionLine } from "../contract.ts";
import { identityOf, standingIn, withoutApprovals } from "./decide.ts";
import { signedMessage } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import type { GateRules } from "./rules.ts";

/** All of it is under the seal, so a copy of an approval has the same id, in any member's ledger. */
export function claimIdOf(line: ResolutionLine): string {
  return hash("sha256", signedMessage(line));
}

/** The standing approvals that the gate's rule accepts. A run or a new request uses up all of them. */
export function claimableIn(rules: GateRules, lines: readonly GateLine[]): ResolutionLine[] {
  return standingIn(lines).filter((line) => !rules.refusal(line));
}

/** One gate's lines, without the approvals that anyone but this run has claimed. */
export async function withoutClaimed(
  rules: GateRules,
  lines: readonly GateLine[],
  runId?: string,
): Promise<GateLine[]> {
  const standing = standingIn(lines);
  if (standing.length === 0) return [...lines];
  const claims = await rules.claims.find(standing.map(claimIdOf));
  const isOthers = (line: ResolutionLine): boolean => {
    const claim = claims.get(claimIdOf(line));
    return claim !== undefined && !(claim.isOwn && claim.holder === runId);
  };
  return withoutApprovals(lines, new Set(standing.filter(isOthers).map(identityOf)));
}

/** Marks the approvals that a new request is about to void, so that they stay void without its line. */
export async function retireApprovals(rules: GateRules, lines: readonly GateLine[]): Promise<void> {
  for (const line of claimableIn(rules, lines)) await rules.claims.take([claimIdOf(line)], null);
}
