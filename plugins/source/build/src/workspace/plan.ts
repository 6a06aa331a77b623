import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { membersService } from "chant-host/contracts/members";
import type { Reason } from "chant-host/contracts/members";
import { selectionService } from "chant-host/contracts/selection";
import type { Candidate } from "chant-host/contracts/selection";
import { optional, pluginDisabled } from "chant-host/plugin";
import type { CommandResult, Injected, Member, Plugin, Workspace } from "chant-host/plugin";
import { count, groupBy, joinPath, leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { selectUnitsHook } from "../../contract.ts";
import type {
  PassedOver,
  Toolchain,
  Unit,
  UnitSelection,
  WorkspaceInput,
  WorkspacePlan,
} from "../../contract.ts";

const LOCAL_COMMAND = "node_modules/.bin/chant";

/** A tap can only take units away. */
function narrowed(selection: UnitSelection, answer: readonly Unit[]): UnitSelection {
  const kept = new Set(answer.map(({ id }) => id));
  return { ...selection, units: selection.units.filter(({ id }) => kept.has(id)) };
}

export interface Run {
  readonly workspace: Workspace;
  readonly plan: WorkspacePlan;
  /** In declaration order. */
  readonly units: readonly Unit[];
  /** False when anything but `--member` narrowed the units, as `--shard` does. */
  readonly isWhole: boolean;
  /** The directories of every member and example, chosen or not, which any that holds them leaves out. */
  readonly directories: readonly string[];
}

export const planServices = { members: optional(membersService), selector: selectionService };

/** The nearest installed `chant` up to the workspace root, unless that is the one that is running. */
function toolchainOf(plugin: Plugin, workspace: Workspace, dir: string): Omit<Toolchain, "units"> {
  const local = joinPath(dir, LOCAL_COMMAND);
  if (workspace.tree.typeOf(local) === "file") {
    const identity = realpathSync(join(workspace.root, local));
    const isOther = leadsOutside(pathFrom(join(plugin.host.directory, "dist"), identity));
    if (isOther)
      return { command: [join(workspace.root, local)], identity, source: dir === "." ? "root" : "member" };
  } else if (dir !== ".") {
    return toolchainOf(plugin, workspace, posix.dirname(dir));
  }
  return { command: plugin.host.command, identity: `chant-host@${plugin.host.version}`, source: "reader" };
}

function toolchainsFor(plugin: Plugin, workspace: Workspace, units: readonly Unit[]): Toolchain[] {
  const picks = units.map((unit) => ({ unit, toolchain: toolchainOf(plugin, workspace, unit.dir) }));
  return [...groupBy(picks, ({ toolchain }) => toolchain.identity).values()].flatMap((group) => {
    return group[0] ? { ...group[0].toolchain, units: group.map(({ unit }) => unit) } : [];
  });
}

function isProject({ entry }: Candidate): boolean {
  return entry.type === "group" || entry.kind === "chant";
}

function unitOf({ entry: { name, type }, dir }: Candidate): Unit {
  const group = type === "group";
  return { id: group ? `${name}:${dir}` : name, member: name, dir, group };
}

function passOver({ name, dir, kind }: Member, reason: Reason): PassedOver {
  return { name, dir, kind, reason };
}

export async function planRun(
  { plugin, members, selector }: Injected<typeof planServices>,
  input: WorkspaceInput,
  verb: WorkspacePlan["verb"],
): Promise<Run> {
  const workspace = await plugin.workspaces.read();
  if (!members) throw pluginDisabled("members", 'this needs the plugin "members"');
  const candidates: Candidate[] = [
    ...workspace.members.map((entry) => ({ entry, dir: entry.dir })),
    ...(await members.groups(workspace)).flatMap(({ group, matches }) =>
      matches.map((dir) => ({ entry: group, dir })),
    ),
  ];
  const offered = (await selector.among({ workspace, input }, candidates, isProject)).map(unitOf);
  const named = await selector.among(
    { workspace, input: { member: input.member, ofKind: input.ofKind, role: input.role } },
    candidates,
  );
  const selection = { workspace, input: { ...input }, units: offered };
  const { units: kept } = await plugin.waterfall(selectUnitsHook, selection, narrowed, { workspace, input });

  const unreadable = [...(await members.unreadable(workspace))]
    .filter(([member]) => kept.some(({ id }) => id === member.name))
    .map(([member, reason]) => passOver(member, reason));
  const skipped = named
    .flatMap(({ entry }) => (entry.type === "member" && entry.kind !== "chant" ? entry : []))
    .map((member) =>
      passOver(member, {
        code: "kind-not-run",
        message: `a member of kind ${member.kind} is no chant project`,
      }),
    );
  const units = kept.filter(({ id }) => !unreadable.some(({ name }) => name === id));

  const toolchains = toolchainsFor(plugin, workspace, units);
  const plan = {
    verb,
    workspace: { name: workspace.name, root: workspace.displayRoot },
    toolchains,
    unreadable,
    skipped,
  };
  return {
    workspace,
    plan,
    units,
    isWhole: kept.length === named.filter(isProject).length,
    directories: candidates.map(({ dir }) => dir),
  };
}

export function planResult(plan: WorkspacePlan): CommandResult<WorkspacePlan> {
  const lines = [
    ...plan.toolchains.flatMap(({ identity, units }) => [
      `${identity} would ${plan.verb} ${count(units.length, "project")}`,
      ...units.map(({ id, dir, group }) => (group ? `  ${id}` : `  ${id} (${dir})`)),
    ]),
    ...plan.unreadable.map(({ name, reason }) => `${name} can't be read: ${reason.message}`),
  ];
  return { data: plan, text: () => lines.join("\n") || `There is nothing to ${plan.verb}.` };
}
