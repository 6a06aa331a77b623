import { ledgerService } from "chant-host/contracts/ledger";
import { argumentsOf, stepFailed } from "chant-host/lexicon-kit";
import { inject, isChantError, isJsonObject } from "chant-host/plugin";
import type { Injected, JsonObject } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import type { StepContext } from "../../contract.ts";
import { holds } from "./predicates.ts";
import type { Predicate } from "./predicates.ts";

const services = { ledger: ledgerService };

const DEFAULT_FLAP_THRESHOLD = 3;
const TICKS_REMEMBERED = 1000;
/** A tick that ended in one of these did not try the remedy, so it says nothing about flapping. */
const NOT_ATTEMPTS: readonly unknown[] = ["gated", "reported", "skipped-budget"];
const RUN_ACTIONS = { ok: "ran", gated: "gated", fail: "failed" } as const;

interface Rule {
  readonly id: string;
  readonly when: Predicate;
  readonly then:
    { readonly kind: "run"; readonly op: string } | { readonly kind: "report"; readonly reason: string };
  readonly flapThreshold?: number;
}

interface TickArgs {
  readonly env: string;
  readonly rules: readonly Rule[];
  readonly observed: JsonObject;
  readonly dial?: string;
  readonly budget?: number;
}

type Outcome = {
  readonly ruleId: string;
  readonly resource?: string;
  readonly action: "ran" | "gated" | "failed" | "reported" | "skipped-flap" | "skipped-budget";
  readonly op?: string;
  readonly runId?: string;
  readonly reason?: string;
};

type Verdict = Omit<Outcome, "ruleId" | "resource">;

function isResource(item: unknown): item is JsonObject & { readonly name: string } {
  return isJsonObject(item) && typeof item.name === "string";
}

/** A shell step with `json` observes through what it prints. A misread observation would look like one in sync. */
function subjectsOf({ observed }: TickArgs): { subject: object; resource?: string }[] {
  if (observed.json === undefined && /^\{\s*"resources"/.test(String(observed.stdout)))
    throw stepFailed(
      "the observe step prints its resources, and they are not read",
      "Give it { json: true }.",
    );
  const seen = isJsonObject(observed.json) ? observed.json : observed;
  const { resources } = seen;
  if (resources === undefined && !Array.isArray(seen.json)) return [{ subject: seen }];
  if (Array.isArray(resources) && resources.every(isResource))
    return resources.map((subject) => ({ subject, resource: subject.name }));
  throw stepFailed(
    "the observe step gave no list of named resources",
    'Give { "resources": [{ "name": "web" }] }.',
  );
}

/** Whether the rule fired for this resource in each of the last ticks, so that acting again is unlikely to help. */
function isFlapping(
  history: readonly { outcomes: readonly (Outcome | null)[] }[],
  rule: Rule,
  resource: string | undefined,
): boolean {
  const threshold = rule.flapThreshold ?? DEFAULT_FLAP_THRESHOLD;
  const fired = (outcome: Outcome | null): boolean =>
    outcome?.ruleId === rule.id && outcome.resource === resource;
  const attempts = history
    .map(({ outcomes }) => outcomes.find(fired)?.action)
    .filter((action) => !NOT_ATTEMPTS.includes(action));
  return attempts.length >= threshold && attempts.slice(-threshold).every(Boolean);
}

async function dispatch(context: StepContext, op: string, resource: string | undefined): Promise<Verdict> {
  try {
    const { status, id } = await context.runOp(
      op,
      resource === undefined ? {} : { CHANT_CONVERGE_RESOURCE: resource },
    );
    return { action: RUN_ACTIONS[status], op, runId: id };
  } catch (error) {
    if (!isChantError(error)) throw error;
    return { action: "failed", op, reason: `${error.code}: ${error.message}` };
  }
}

async function tryRules(
  context: StepContext,
  args: TickArgs,
  history: Parameters<typeof isFlapping>[0],
): Promise<Outcome[]> {
  let budget = args.budget ?? Infinity;
  async function act(rule: Rule, resource: string | undefined): Promise<Verdict> {
    if (rule.then.kind === "report") return { action: "reported", reason: rule.then.reason };
    const { op } = rule.then;
    if (args.dial === "observe") return { action: "reported", op, reason: "the dial is observe" };
    if (isFlapping(history, rule, resource)) return { action: "skipped-flap", op };
    if (budget === 0) return { action: "skipped-budget", op };
    budget -= 1;
    return dispatch(context, op, resource);
  }

  const outcomes: Outcome[] = [];
  for (const { subject, resource } of subjectsOf(args)) {
    for (const rule of args.rules.filter(({ when }) => holds(when, subject))) {
      const verdict = await act(rule, resource);
      context.log([rule.id, resource, verdict.action, verdict.op, verdict.reason].filter(Boolean).join(" "));
      outcomes.push({ ruleId: rule.id, resource, ...verdict });
    }
  }
  return outcomes;
}

async function convergeTick(
  { plugin, ledger }: Injected<typeof services>,
  context: StepContext,
): Promise<object> {
  const args = await argumentsOf<TickArgs>(plugin, "converge-tick", context);
  const [{ op, runId }, { env }] = [context, args];
  const path = ledger.pathOf((await ledger.locate(context.dir)).prefix, { kind: "converge", env });
  await ledger.fetch();
  const isOurs = (line: JsonObject): boolean => line.op === op && Array.isArray(line.outcomes);
  const snapshot = await ledger.read();
  const { records } = await snapshot.lines<{ outcomes: Outcome[] }>(path, isOurs, TICKS_REMEMBERED);

  const outcomes = await tryRules(context, args, records);
  const firedRuleIds = [...new Set(outcomes.map(({ ruleId }) => ruleId))];
  const log = `${op}: ${outcomes.map(({ ruleId, action }) => `${ruleId} ${action}`).join(", ") || "no rule fired"}`;
  const record = { op, env, runId, timestamp: new Date().toISOString(), firedRuleIds, outcomes, log };
  await ledger.write({ message: "Converge tick record", changes: [{ path, mode: "append", record }] });

  context.outcome("fired", outcomes.length);
  const failed = outcomes.filter(({ action }) => action === "failed");
  if (failed.length > 0) throw stepFailed(`${count(failed.length, "Op")} that the rules ran failed`);
  return { firedRuleIds, outcomes };
}

export default inject(services, convergeTick);
