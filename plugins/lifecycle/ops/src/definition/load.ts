import { posix } from "node:path";
import type { Published } from "chant-host/contracts/gates";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { milliseconds } from "chant-host/plugin-kit";
import { heldToQuorum } from "../../../shared/quorum.ts";
import type { Services } from "../services.ts";
import { compareWithBase } from "./base-gates.ts";
import type { LoadedOp } from "./base-gates.ts";
import { discover } from "./discover.ts";
import type { Discovery } from "./discover.ts";
import type { FoundOp, Warning } from "./found-op.ts";
import { compareWithPublished, findPublished } from "./published.ts";
import type { Gate, Op, Step } from "./types.ts";

/** What a gate with no timeout has. */
const USUAL_TIMEOUT = "48h";

async function hintFor(plugin: Plugin, name: string, { ops, inMembers }: Discovery): Promise<string> {
  const namesake = inMembers.find(({ path }) => posix.basename(path) === `${name}.op.ts`);
  if (namesake)
    return `The member "${namesake.member?.name}" has ${namesake.path}. Run it in that member's directory.`;
  const closest = plugin.json.closest(
    name,
    ops.map((op) => String(op.name)),
  );
  return closest
    ? `Did you mean ${closest}?`
    : "Run it in the member's directory. `chant run list` shows the Ops there.";
}

async function findOp(plugin: Plugin, discovery: Discovery, name: string): Promise<FoundOp> {
  const { ops, failures } = discovery;
  const [found, twin] = ops.filter((op) => op.name === name);
  if (found && twin) {
    throw new ChantError("op-invalid", `${found.file} and ${twin.file} both define the Op "${name}"`, {
      location: { file: twin.file, line: 1, column: 1 },
      remedy: "Rename one of them.",
    });
  }
  if (found) return found;
  if (failures[0]) throw failures[0];
  const message = `no *.op.ts file below this directory defines the Op ${JSON.stringify(name)}`;
  throw new ChantError("op-unknown", message, { remedy: await hintFor(plugin, name, discovery) });
}

function asStrictAs(ours: Gate, theirs: Gate): Gate {
  if (ours.signalName !== theirs.signalName) return ours;
  const [mine, base] = [ours, theirs].map(({ timeout = USUAL_TIMEOUT }) => milliseconds(timeout));
  const timeout = Number(mine) <= Number(base) ? ours.timeout : theirs.timeout;
  const asked = theirs.approval?.quorum;
  if (!asked) return { ...ours, timeout };
  return { ...ours, timeout, approval: { quorum: heldToQuorum(ours.approval?.quorum, asked) } };
}

function heldTo(op: Op, base: readonly Gate[]): Op {
  const tightened = (step: Step): Step => (step.kind === "gate" ? base.reduce(asStrictAs, step) : step);
  return { ...op, phases: op.phases.map((phase) => ({ ...phase, steps: phase.steps.map(tightened) })) };
}

export interface OpSequence {
  readonly op: Op;
  /** The Ops that it depends on, each once and after its own. */
  readonly dependencies: readonly Op[];
  /** Those of them all that are not as base and the remote's default branch have them. */
  readonly edited: readonly Op[];
  readonly published: Published | undefined;
  readonly warnings: readonly Warning[];
}

/** The working tree's Op and its dependencies, all checked, and held to the gates that base and the remote ask for. */
export async function loadOp(services: Services, name: string): Promise<OpSequence> {
  const { plugin } = services;
  const discovery = await discover(services);
  /** By name, in the order they run. */
  const loaded = new Map<string, LoadedOp>();
  const warnings: Warning[] = [];

  async function visit(found: FoundOp, dependants: readonly string[]): Promise<LoadedOp> {
    const { op, warnings: own } = await found.read();
    warnings.push(...own);
    const chain = [...dependants, op.name];
    const dependencies = new Set<LoadedOp>();
    for (const [index, other] of (op.depends ?? []).entries()) {
      const isKnown = discovery.failures.length > 0 || discovery.ops.some((each) => each.name === other);
      if (!isKnown || chain.includes(other)) {
        const why = isKnown
          ? `which leads back to it: ${[...chain, other].join(" → ")}`
          : "which is no Op below this directory";
        throw new ChantError("op-invalid", `the Op "${op.name}" depends on "${other}", ${why}`, {
          location: await found.locate(`/depends/${index}`),
          remedy: "Correct its depends. No step has run.",
        });
      }
      const entry = loaded.get(other) ?? (await visit(await findOp(plugin, discovery, other), chain));
      for (const each of [...entry.dependencies, entry]) dependencies.add(each);
    }
    const entry = { op, found, dependencies: [...dependencies] };
    loaded.set(op.name, entry);
    return entry;
  }
  const target = await visit(await findOp(plugin, discovery, name), []);

  const sequence = [...loaded.values()];
  const ops = sequence.map(({ op }) => op);
  const atBase = await compareWithBase(services, sequence);
  const published = await findPublished(services, ops);
  const onRemote = published?.apart ? await compareWithPublished(services, published.apart, sequence) : [];

  const demanded = [...atBase, ...onRemote].flatMap((comparison) => comparison.demanded);
  const edited = ops.filter((_op, index) => atBase[index]?.isEdited || onRemote[index]?.isEdited);
  const dependencies = ops.slice(0, -1).map((op) => heldTo(op, demanded));
  return { op: heldTo(target.op, demanded), dependencies, edited, published, warnings };
}
