import { posix } from "node:path";
import { gatesService } from "chant-host/contracts/gates";
import { ChantError, isChantError, jsonService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { discover, readOpFile } from "./discover.ts";
import type { Discovery } from "./discover.ts";
import type { FoundOp, Warning } from "./found-op.ts";
import { gatesOf } from "./types.ts";
import type { Gate, Op, Step } from "./types.ts";

async function hintFor(plugin: Plugin, name: string, { ops, inMembers }: Discovery): Promise<string> {
  const namesake = inMembers.find(({ path }) => posix.basename(path) === `${name}.op.ts`);
  if (namesake)
    return `The member "${namesake.member?.name}" has ${namesake.path}. Run it in that member's directory.`;
  const closest = (await plugin.resolve(jsonService)).closest(
    name,
    ops.map((op) => String(op.name)),
  );
  return closest
    ? `Did you mean ${closest}?`
    : "Run it in the member's directory. `chant run list` shows the Ops there.";
}

async function findOp(plugin: Plugin, name: string): Promise<FoundOp> {
  const discovery = await discover(plugin);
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

/** An Op that is broken at base states no rule, or no branch could mend it. */
async function gatesAtBase(plugin: Plugin, { name, file }: FoundOp): Promise<Gate[]> {
  if (!plugin.rules?.base) return [];
  const tree = plugin.rules.repositoryTree;
  const isNamesake = (op: FoundOp): boolean => op.name === name;
  // It is nearly always in the same file, which spares reading all the others.
  const inSameFile = tree.typeOf(file) === "file" ? await readOpFile(plugin, tree, file) : [];
  const unmoved = isChantError(inSameFile) ? undefined : inSameFile.find(isNamesake);
  const found = unmoved ?? (await discover(plugin, tree)).ops.find(isNamesake);
  return found?.gates() ?? [];
}

function withQuorumOf(base: readonly Gate[], step: Step): Step {
  if (step.kind !== "gate") return step;
  const theirs = base.find(({ signalName }) => signalName === step.signalName)?.approval?.quorum;
  if (!theirs) return step;
  const ours = step.approval?.quorum;
  const roles = theirs.roles?.length ? theirs.roles : ours?.roles;
  return { ...step, approval: { quorum: { count: Math.max(theirs.count, ours?.count ?? 1), roles } } };
}

/** The working tree's Op, held to the gates that it has at base: a branch can't drop a signed gate or lower a quorum. */
export async function loadOp(
  plugin: Plugin,
  name: string,
): Promise<{ op: Op; warnings: readonly Warning[] }> {
  const found = await findOp(plugin, name);
  const [{ op, warnings }, base, gates] = await Promise.all([
    found.read(),
    gatesAtBase(plugin, found),
    plugin.resolve(gatesService),
  ]);
  const kept = new Set(gatesOf(op).map(({ signalName }) => signalName));
  for (const { signalName, approval } of base) {
    if (kept.has(signalName) || !(approval?.quorum || (await gates.isSigned(signalName)))) continue;
    throw new ChantError(
      "op-invalid",
      `the Op "${name}" has the gate "${signalName}" at base, and not here`,
      {
        location: { file: found.file, line: 1, column: 1 },
        remedy: "Put the gate back, or merge its removal first.",
      },
    );
  }
  const phases = op.phases.map((phase) => ({
    ...phase,
    steps: phase.steps.map((step) => withQuorumOf(base, step)),
  }));
  return { op: { ...op, phases }, warnings };
}
