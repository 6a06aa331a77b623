import { ledgerService } from "chant-host/contracts/ledger";
import type { LedgerReaders, LedgerSnapshot } from "chant-host/contracts/ledger";
import type { StatusContext, StatusSectionContent } from "chant-host/contracts/status";
import { inject, isChantError } from "chant-host/plugin";
import type { Injected, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import { readGateLines } from "../lines.ts";
import { loadRules } from "../rules.ts";
import type { GateRules } from "../rules.ts";
import { gatesIn } from "./gates.ts";
import type { GateStatus } from "./gates.ts";

const services = { ledger: ledgerService };

const EXTENSION = ".jsonl";
const UNREADABLE = "gates-ledger-unreadable";

interface Reading {
  readonly gates: readonly GateStatus[];
  readonly malformed: number;
  readonly reason: { readonly code: string; readonly message: string } | null;
}

const nothing = (code: string, message: string): Reading => ({
  gates: [],
  malformed: 0,
  reason: { code, message },
});

async function readGates(
  snapshot: LedgerSnapshot,
  prefix: string,
  context: StatusContext,
  rules: () => Promise<GateRules>,
): Promise<Reading> {
  const dir = `${prefix}_gates`;
  if (snapshot.commit === null) return nothing("gates-no-ledger", "there is no ledger branch");
  const names = (await snapshot.list(dir)).map(({ name }) => name).filter((name) => name.endsWith(EXTENSION));
  if (names.length === 0) return nothing("gates-no-gate-ledger", `the ledger has no ${dir}`);
  try {
    const files = await Promise.all(
      names.map((name) => readGateLines(snapshot, `${dir}/${name}`, name.slice(0, -EXTENSION.length))),
    );
    const gates = await gatesIn(
      await rules(),
      files.flatMap(({ records }) => records),
      [context.env, context.compareTo],
      prefix,
    );
    return { gates, malformed: files.reduce((sum, { malformed }) => sum + malformed, 0), reason: null };
  } catch (error) {
    // Without base's rules no gate can be called approved.
    if (!isChantError(error)) throw error;
    return nothing(UNREADABLE, `${error.code}: ${error.message}`);
  }
}

function gatesText(readings: readonly (LedgerReaders & Reading)[], style: Style): string {
  const rows = readings.flatMap(({ label, gates }) =>
    gates.map(({ component, name, env, state, approvals, needed, approve }) => {
      const tally = state === "spent" ? ["-", "-"] : [approvals.length, needed].map(String);
      const isWaiting = state === "pending" || state === "superseded";
      return [
        label,
        component,
        name,
        env ?? "-",
        isWaiting ? style.yellow(state) : state,
        ...tally,
        isWaiting ? approve : "",
      ];
    }),
  );
  const problems = readings.flatMap(({ prefix, malformed, reason }) => [
    ...(malformed > 0 ? [`ledger-malformed: ${prefix}_gates has ${count(malformed, "malformed line")}`] : []),
    ...(reason?.code === UNREADABLE ? [`${UNREADABLE}: ${reason.message}`] : []),
  ]);
  const gates =
    rows.length > 0
      ? [table(style, ["MEMBER", "OP", "GATE", "ENV", "STATE", "APPROVALS", "NEEDED", ""], rows)]
      : [];
  return [...gates, ...[...new Set(problems)].map((problem) => style.yellow(problem))].join("\n");
}

async function statusSection(
  { plugin, ledger }: Injected<typeof services>,
  context: StatusContext,
): Promise<StatusSectionContent> {
  const { workspace } = context;
  const [snapshot, prefixOf] = await Promise.all([ledger.read(), ledger.prefixes(workspace)]);
  let loaded: Promise<GateRules> | undefined;
  const rules = (): Promise<GateRules> => (loaded ??= loadRules(plugin));

  const readings = await Promise.all(
    (await snapshot.readers(workspace.members, prefixOf)).map(async (place) => {
      return { ...place, ...(await readGates(snapshot, place.prefix, context, rules)) };
    }),
  );
  const entries = readings.flatMap(({ members, prefix, layout, shared, gates, malformed, reason }) => {
    const keys = { gateLedger: { layout, path: `${prefix}_gates`, shared, malformed, reason }, gates };
    return members.map((member) => [member, keys] as const);
  });
  const byMember = new Map(entries);
  return {
    document: { gates: readings.find(({ layout }) => layout === "flat")?.gates },
    member: (member) => byMember.get(member),
    text: (style) => gatesText(readings, style),
  };
}

export default inject(services, statusSection);
