import { historyService } from "chant-host/contracts/history";
import { identityField, identityService } from "chant-host/contracts/identity";
import type { GateRule, SealVerdict, Trust } from "chant-host/contracts/identity";
import { claimsService, ledgerService } from "chant-host/contracts/ledger";
import { optional, servicesOf } from "chant-host/plugin";
import type { GovernedPlugin, Injected, Plugin, Veto } from "chant-host/plugin";
import type { ResolutionLine } from "../contract.ts";
import { GATE_NAMESPACE, signedMessage } from "./lines.ts";

const needs = {
  ledger: ledgerService,
  claims: claimsService,
  histories: historyService,
  identity: optional(identityService),
};

/** The services as base configures them, so that a branch can't stand in for one. */
type GovernedServices = Injected<typeof needs> & { readonly plugin: GovernedPlugin };

/** `identity.gates` and the trust policy, both from base. Runs, status and the ledger guard all ask this. */
export interface GateRules extends GovernedServices {
  /** Null while `identity` is off, which the kernel allows only where base states no rule. */
  readonly trust: Trust | null;
  ruleOf(gate: string): GateRule | undefined;
  /** Why the gate's rule does not count an approval. */
  refusal(line: ResolutionLine): Veto | undefined;
  /** The key that really sealed it, whatever the seal says for display. */
  keyOf(line: ResolutionLine): string | undefined;
}

function verdictOn(trust: Trust, line: ResolutionLine): SealVerdict {
  return trust.verify(
    {
      principal: line.resolvedBy,
      namespace: GATE_NAMESPACE,
      message: signedMessage(line),
      time: Date.parse(line.timestamp),
    },
    line.seal,
  );
}

function refusalUnder(trust: Trust, rule: GateRule, line: ResolutionLine): Veto | undefined {
  const { gate, resolvedBy: principal } = line;
  const verdict = verdictOn(trust, line);
  if (!verdict.attested) {
    return {
      code: verdict.code ?? "seal-signature-invalid",
      message: `the gate "${gate}" counts only signed approvals, and not ${principal}'s: ${verdict.message}`,
      remedy: `Pass --actor and --sign with a key that ${trust.policy.signersPath} at base lists for that principal.`,
    };
  }
  if (rule.class === undefined || trust.classesOf(principal).includes(rule.class)) return undefined;
  const why = trust.hasClass(rule.class)
    ? `${principal} is not in it at base`
    : "no pinned package supplies it";
  return {
    code: "gate-class-unmet",
    message: `the gate "${gate}" needs an approver of the class ${rule.class}, and ${why}`,
    remedy:
      "Have someone of that class approve. Roles in .chant/trust.json at base decide it, and a human has no class's role.",
  };
}

export async function loadRules(from: Plugin): Promise<GateRules> {
  const plugin = await from.governed();
  const services = { ...(await servicesOf(plugin, needs)), plugin };
  const { identity } = services;
  const trust = (await identity?.trust(plugin.rules)) ?? null;
  const rules = new Map(Object.entries(plugin.rules.workspace?.value(identityField)?.gates ?? {}));
  return {
    ...services,
    trust,
    ruleOf: (gate) => rules.get(gate),
    keyOf: (line) => (trust ? verdictOn(trust, line).key : undefined),
    refusal(line) {
      const rule = rules.get(line.gate);
      return rule && trust ? refusalUnder(trust, rule, line) : undefined;
    },
  };
}

/** `dir` is a directory at base or `at`, whose own workspace may be another than the one that governs the command. */
export async function gateRule(
  from: Plugin,
  gate: string,
  dir?: string,
  at?: string,
): Promise<GateRule | undefined> {
  const { plugin, ruleOf } = await loadRules(from);
  const commit = at ?? plugin.rules.base?.commit;
  if (dir === undefined || commit === undefined) return ruleOf(gate);
  const workspace = await plugin.workspaces.find({ dir, at: commit });
  return new Map(Object.entries(workspace?.value(identityField)?.gates ?? {})).get(gate);
}
