/** The remote's default branch must open a gate too, where base is another commit. */
import type { SyncResult } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import { defaultRemote } from "chant-host/plugin-kit/git";
import { publishedOn } from "../../shared/default-branch.ts";
import type { GateRequest, Published } from "../contract.ts";
import { decide } from "./decide.ts";
import type { Decision, Question } from "./decide.ts";
import type { GateLine } from "./lines.ts";
import { loadRules } from "./rules.ts";
import type { GateRules } from "./rules.ts";

export type Apart = Published["apart"];
export type GateQuestion = Question & { readonly gate: string };

export interface JointDecision extends Decision {
  /** Why a gate that base opens stays shut. */
  readonly objection?: ChantError;
}

/** Decides by base's rules. If they open the gate, those of the remote's default branch have the last word. */
export async function decideJointly(
  rules: GateRules,
  lines: readonly GateLine[],
  question: GateQuestion,
  apart: Apart,
): Promise<JointDecision> {
  const ours = decide(rules, lines, question);
  if (!ours.passed || !apart) return ours;

  const { gate } = question;
  const theirRules = await loadRules(await rules.plugin.governed({ base: apart.commit }));
  const isSignedOnlyThere = theirRules.ruleOf(gate) && !rules.ruleOf(gate);
  const theirs = decide(theirRules, isSignedOnlyThere ? [] : lines, question);
  if (theirs.passed) return ours;
  const reason = isSignedOnlyThere
    ? "it is a signed gate there"
    : [...theirs.ignored.values()].join("; ") || "too few approvals count there";
  const message = `${apart.name} is not this clone's base, and keeps the gate "${gate}" shut: ${reason}`;
  return { ...theirs, objection: new ChantError("gate-rules-differ", message, { remedy: apart.remedy }) };
}

/** The remote's default branch, if it is not base. */
export async function findApart({ plugin }: GateRules, options: { ask: boolean }): Promise<Apart> {
  const repository = plugin.git.open();
  const remote = await defaultRemote(repository);
  return remote === null ? null : (await publishedOn(repository, remote, plugin.rules.base, options)).apart;
}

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
  const { objection } = await decideJointly(rules, lines, request, published?.apart ?? null);
  if (objection) throw objection;
}
