/** A branch can't shed a gate. What base puts behind a signed gate or a quorum stays there, wherever it is moved. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ChantError } from "chant-host/plugin";
import type { Rules } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import { overlookedEdits } from "chant-host/plugin-kit/git";
import type { Services } from "../services.ts";
import { memberOf, readBaseOps } from "./base-ops.ts";
import type { BaseOp } from "./base-ops.ts";
import type { FoundOp } from "./found-op.ts";
import { layoutOf } from "./gated-steps.ts";
import type { Layout, PlacedStep } from "./gated-steps.ts";
import type { Gate, Op } from "./types.ts";

export interface LoadedOp {
  readonly op: Op;
  readonly found: FoundOp;
  /** All that runs before it for its sake. */
  readonly dependencies: readonly LoadedOp[];
}

export interface Comparison {
  /** Base's versions of the gates that it asks for, which bind the Op too. */
  readonly demanded: readonly Gate[];
  /** Whether base has the Op otherwise, or not at all. */
  readonly isEdited: boolean;
}

interface Relatives {
  readonly all: readonly BaseOp[];
  /** Those of the same member, which may have moved. */
  readonly neighbours: readonly BaseOp[];
  /** What the Op is a version of: a neighbour of its name, or one whose file is gone. */
  readonly namesakes: readonly BaseOp[];
  /** Whether base has the Op and its dependencies just as they are. */
  readonly isAtBase?: boolean;
}

/** A gate that some Op has at base, and that the branch's Op must have too. */
interface Demand {
  readonly gate: Gate;
  readonly source: BaseOp;
  /** The gates that the branch has in that place. */
  readonly present: readonly Gate[];
  /** The step that it stands before, or empty for the whole Op. */
  readonly pointer: string;
}

async function relativesAtBase(services: Services, rules: Rules, loaded: LoadedOp): Promise<Relatives> {
  const sequence = [loaded, ...loaded.dependencies];
  const inSameFiles = await readBaseOps(services, rules, [
    ...new Set(sequence.map(({ found }) => found.file)),
  ]);
  const versions = sequence.map(({ op, found }) =>
    inSameFiles.filter((other) => other.file === found.file && isDeepStrictEqual(other.op, op)),
  );
  // On base itself, this spares reading every other Op.
  const [same = []] = versions;
  if (versions.every(({ length }) => length > 0))
    return { all: same, neighbours: same, namesakes: same, isAtBase: true };

  const { root } = rules.repositoryTree;
  const { file } = loaded.found;
  const all = await readBaseOps(services, rules);
  // A branch could give a directory another member's name, so one that has Ops at base keeps base's.
  const isKnownPlace = all.some((other) => posix.dirname(other.file) === posix.dirname(file));
  const workspace = isKnownPlace ? rules.workspace : await services.plugin.workspaces.find();
  const neighbours = all.filter(({ member }) => member === memberOf(workspace, root, file));
  const namesakes = all.filter(
    (other) =>
      other.op.name === loaded.op.name && (neighbours.includes(other) || !existsSync(join(root, other.file))),
  );
  return { all, neighbours, namesakes };
}

function layoutOfLoaded({ op, dependencies }: LoadedOp): Layout {
  return layoutOf(
    op,
    dependencies.map((dependency) => dependency.op),
  );
}

function demandsOnStep(
  { effect, pointer, behind: present }: PlacedStep,
  { all, neighbours, namesakes }: Relatives,
): Demand[] {
  const twinsIn = ({ steps }: BaseOp): PlacedStep[] => steps.filter((step) => step.effect === effect);
  const own = namesakes.filter((source) => twinsIn(source).length > 0);
  // Base may run the same step here without the gate too, as it may build both before a plan and after it.
  const near = (own.length > 0 ? own : neighbours).flatMap(twinsIn);
  const isNeeded = (gate: Gate): boolean => near.every((step) => isBehind(step, gate));
  return (own.length > 0 ? own : all).flatMap((source) =>
    twinsIn(source)
      .flatMap(({ behind }) => behind.filter(isNeeded))
      .map((gate) => ({ gate, source, present, pointer })),
  );
}

function demandsOn({ gates, steps }: Layout, relatives: Relatives): Demand[] {
  const onOp = relatives.namesakes.flatMap((source) =>
    source.gates.map((gate) => ({ gate, source, present: gates, pointer: "" })),
  );
  return [...onOp, ...steps.flatMap((step) => demandsOnStep(step, relatives))];
}

async function refusal(
  { op, found }: LoadedOp,
  { gate, source, pointer }: Demand,
  shortfall: string,
): Promise<ChantError> {
  const subject = pointer === "" ? `the Op "${op.name}" has` : `this step of "${op.name}" is behind`;
  return new ChantError(
    "op-invalid",
    `${subject} the gate "${gate.signalName}" at base (${source.file}), ${shortfall}`,
    {
      location: await found.locate(pointer),
      remedy: "Run it behind that gate, in its own workspace, or merge the change first. No step has run.",
    },
  );
}

function isBehind({ behind }: PlacedStep, { signalName }: Gate): boolean {
  return behind.some((gate) => gate.signalName === signalName);
}

/** Nobody can tell what a new step does, so it may be the gated one in other words. */
async function refuseNewStepsBefore(
  { gate, source }: Demand,
  loaded: LoadedOp,
  { all, neighbours }: Relatives,
): Promise<void> {
  const known = [...neighbours, ...all.filter(({ member }) => member === source.member)]
    .flatMap(({ steps }) => steps)
    .filter((step) => !isBehind(step, gate));
  for (const each of [...loaded.dependencies, loaded]) {
    const added = layoutOfLoaded(each).steps.find(
      (step) => !isBehind(step, gate) && known.every(({ effect }) => effect !== step.effect),
    );
    if (!added) continue;
    const message = `this step of "${each.op.name}" can run before the gate "${gate.signalName}", and base (${source.file}) has no such step there`;
    throw new ChantError("op-invalid", message, {
      location: await each.found.locate(added.pointer),
      remedy: "Move it behind that gate, or merge the change first. No step has run.",
    });
  }
}

async function bindingDemands(
  { gates }: Services,
  loaded: LoadedOp,
  relatives: Relatives,
): Promise<Demand[]> {
  const demands = demandsOn(layoutOfLoaded(loaded), relatives);

  const binding: Demand[] = [];
  for (const [gate, [first, ...others]] of groupBy(demands, (demand) => demand.gate)) {
    if (!first) continue;
    const name = gate.signalName;
    const [there, here] = await Promise.all([gates.ruleOf(name, first.source.dir), gates.ruleOf(name)]);
    if (!there && !gate.approval?.quorum) continue;
    const unmet = [first, ...others].find(({ present }) =>
      present.every(({ signalName }) => signalName !== name),
    );
    if (unmet) throw await refusal(loaded, unmet, "and not here");
    if (there && (!here || there.class !== here.class))
      throw await refusal(loaded, first, "where identity.gates asks more of it than in this directory");
    binding.push(first);
  }
  return binding;
}

/** An Op that reads the clock differs from itself, though nobody has touched it. So the files decide. */
async function differsFrom({ plugin, histories }: Services, base: string): Promise<boolean> {
  const repository = histories.of(plugin.git.open());
  const listings = await Promise.all([
    repository.diffWorkingTree(base),
    repository.run(["ls-files", "--others", "--exclude-standard", "--", "*.op.ts"]),
    overlookedEdits(repository),
  ]);
  return listings.some(({ length }) => length > 0);
}

async function isEdited(
  services: Services,
  base: string,
  op: Op,
  { namesakes }: Relatives,
): Promise<boolean> {
  if (namesakes.length === 0) return true;
  if (namesakes.some((other) => isDeepStrictEqual(other.op, op))) return false;
  return differsFrom(services, base);
}

async function compareOne(services: Services, loaded: LoadedOp): Promise<Comparison> {
  const { rules } = services.plugin;
  if (!rules?.base) return { demanded: [], isEdited: false };
  const relatives = await relativesAtBase(services, rules, loaded);
  const { commit } = rules.base;
  const demands = await bindingDemands(services, loaded, relatives);
  if (demands.length > 0 && !relatives.isAtBase && (await differsFrom(services, commit)))
    for (const demand of demands) await refuseNewStepsBefore(demand, loaded, relatives);
  return {
    demanded: demands.map(({ gate }) => gate),
    isEdited: await isEdited(services, commit, loaded.op, relatives),
  };
}

/** One for each Op. Fails with `op-invalid` if one lacks a gate that base asks for, or has a new step before it. */
export async function compareWithBase(
  services: Services,
  sequence: readonly LoadedOp[],
): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const loaded of sequence) comparisons.push(await compareOne(services, loaded));
  return comparisons;
}
