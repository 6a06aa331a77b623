import { join } from "node:path";
import type { Dependencies } from "chant-host/contracts/dependencies";
import type { Members } from "chant-host/contracts/members";
import type { Selection } from "chant-host/contracts/selection";
import { ChantError, pluginDisabled } from "chant-host/plugin";
import type { CommandCall, Member, Workspace } from "chant-host/plugin";
import { placeOf } from "chant-host/plugin-kit";
import { describePossibleJoin } from "../../shared/possible-joins.ts";
import { describeUnfollowed } from "../../shared/unfollowed.ts";
import type { ExecInput } from "../contract.ts";
import { orderOf, withPossible } from "./order.ts";
import type { Order } from "./order.ts";
import { taskCommands } from "./tasks.ts";
import type { CommandOf } from "./tasks.ts";

export interface Services {
  readonly members: Members;
  readonly selection: Selection;
  readonly dependencies: Dependencies | null;
}

/** A member that is selected. It has a command, or a reason for having none. */
export interface Job {
  readonly member: Member;
  readonly command: readonly string[] | null;
  readonly reason: string | null;
}

export interface Plan extends Pick<Order, "needs"> {
  readonly workspace: Workspace;
  readonly jobs: readonly Job[];
}

type Call = CommandCall<ExecInput>;

async function order(
  { dependencies }: Services,
  { input, terminal }: Call,
  workspace: Workspace,
): Promise<Order> {
  if (input.unordered) return orderOf(workspace.members, []);
  if (!dependencies)
    throw pluginDisabled("dependencies", "without --unordered, exec needs the graph of dependencies");
  const graph = await dependencies.graph(workspace);
  const known = orderOf(workspace.members, await graph.memberEdges());
  const cautious = withPossible(known, await dependencies.possibleLinks(workspace));
  // Where members may need each other, only running their sources tells which comes first.
  const found =
    cautious.unmet.length === 0
      ? cautious
      : withPossible(known, await dependencies.possibleLinks(workspace, { sandbox: true }));
  const warn = (text: string): void => terminal.note(`${terminal.style.yellow("warning")}: ${text}`);
  for (const cycle of found.cycles) {
    const names = cycle.map(({ name }) => name);
    warn(`${names.join(" → ")} is a cycle, so ${names.at(-2)} does not wait for ${names.at(-1)}`);
  }
  for (const { node, location, message } of graph.problems.filter(({ node }) => node.member)) {
    const place = placeOf({ ...location, file: graph.shown(location.file) });
    warn(`${node.member?.name} may start too early, since ${place} is not understood: ${message}`);
  }
  for (const link of found.unmet)
    warn(`${link.consumer.name} may start too early, since ${describePossibleJoin(link)}`);
  for (const id of graph.unfollowed) warn(describeUnfollowed(id));
  return found;
}

/** A task that no member has is most likely misspelt, and must not pass as a run with nothing to do. */
async function requireKnown(workspace: Workspace, commandOf: CommandOf, task: string): Promise<void> {
  for (const member of workspace.members) if (await commandOf(member)) return;
  throw new ChantError("task-unknown", `no member has the task "${task}"`, {
    remedy: "Check its spelling, or add it to a kind's x-tasks or a member's x-exec.",
  });
}

export async function planExec(services: Services, call: Call): Promise<Plan> {
  const { plugin, input } = call;
  const { task, command: given = [] } = input;
  const workspace = await plugin.workspaces.read();
  const chosen = await services.selection.members(workspace, input);
  const commandOf: CommandOf =
    task === undefined
      ? async () => []
      : await taskCommands(plugin, workspace, await services.members.kinds(workspace), task);
  if (task !== undefined) await requireKnown(workspace, commandOf, task);
  const unreadable = task === undefined ? null : await services.members.unreadable(workspace);

  async function jobOf(member: Member): Promise<Job> {
    if (member.kind === "workspace") return { member, command: null, reason: "it is a nested workspace" };
    const fault =
      workspace.tree.typeOf(member.dir) === "directory" ? null : `there is no directory ${member.dir}`;
    const words = fault ? null : await commandOf(member);
    if (words) return { member, command: [...words, ...given], reason: null };
    const why = fault ?? unreadable?.get(member)?.message;
    if (why === undefined) return { member, command: null, reason: `it has no task "${task}"` };
    throw new ChantError(
      fault ? "dir-missing" : "task-invalid",
      `nothing can run in member "${member.name}": ${why}`,
      {
        location: workspace.document.locate(member.pointer),
        remedy: `Correct its entry, or leave it out with --member '!${member.name}'.`,
      },
    );
  }
  const jobs: Job[] = [];
  for (const member of chosen) jobs.push(await jobOf(member));
  const places = jobs.filter(({ command }) => command).map(({ member }) => join(workspace.root, member.dir));
  await plugin.writer.refuseNested(...places);
  return { workspace, jobs, needs: (await order(services, call, workspace)).needs };
}
