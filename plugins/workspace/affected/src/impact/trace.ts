import { posix } from "node:path";
import type { DependencyGraph, Touch } from "chant-host/contracts/dependencies";
import { membersService } from "chant-host/contracts/members";
import { DECLARATION_FILES } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { groupBy, selfAndAncestors } from "chant-host/plugin-kit";
import type { Cause } from "../../contract.ts";
import type { Change, Services } from "../change.ts";
import { linkConsumers } from "./consumers.ts";
import { compareDeclarations } from "./declaration.ts";
import type { DeclarationChange, FormerMember } from "./declaration.ts";
import { inertIn } from "./inert.ts";
import { Spread } from "./spread.ts";

/** Its paths are from the workspace root. */
export interface Impact {
  readonly paths: readonly string[];
  /** Empty for a member that is not affected. */
  causesOf(member: Member): readonly Cause[];
  /** The directories of the affected packages. */
  packages(): Set<string>;
  readonly removed: readonly string[];
  readonly shared: readonly string[];
  readonly unfollowed: readonly string[];
}

/** Every member repeats them. */
const SHARED_PATHS_GIVEN = 10;

/** The changed paths that any member may read. The files of an example, or of a member that is removed, are its own. */
async function sharedAmong(
  plugin: Plugin,
  workspace: Workspace,
  unexplained: readonly string[],
  { hasOtherEdits, removed }: DeclarationChange,
): Promise<string[]> {
  if (unexplained.length === 0) return [];
  const members = workspace.groups.length > 0 ? await plugin.optional(membersService) : null;
  const examples = (await members?.groups(workspace))?.flatMap(({ matches }) => matches) ?? [];
  const apart = new Set([
    ...examples,
    ...removed.flatMap(({ dir }) => (workspace.tree.typeOf(dir) === null ? dir : [])),
  ]);
  return unexplained.filter((path) => {
    if (DECLARATION_FILES.includes(path) && !hasOtherEdits) return false;
    return ![...selfAndAncestors(path)].some((dir) => apart.has(dir));
  });
}

function formerOwner(
  workspace: Workspace,
  removed: readonly FormerMember[],
  dir: string,
  ecosystem: string,
): Cause {
  const owner = removed.find((member) => member.dir === dir) ?? workspace.ownerOf(dir);
  return owner ? { type: "dependency", member: owner.name, ecosystem } : { type: "package", dir, ecosystem };
}

/**
 * A member gets one cause for each way in which it is touched, with all of those paths.
 * An inert file that only falls to a member at the root, as a changelog does, goes no further than that member.
 */
function recordTouches(
  spread: Spread,
  graph: DependencyGraph,
  touches: readonly Touch[],
  inert: ReadonlySet<string>,
): void {
  for (const group of groupBy(touches, ({ type, node }) => `${type} ${node.member?.name}`).values()) {
    const [{ type, node }] = group as [Touch];
    for (const touch of group) if (type !== "files" || !inert.has(touch.path)) spread.nodes.add(touch.node);
    if (type !== "former-name")
      spread.note(node, { type, paths: [...new Set(group.map(({ path }) => graph.shown(path)))] });
  }
}

export async function traceImpact(services: Services, change: Change): Promise<Impact> {
  const { plugin, dependencies } = services;
  const { workspace, range } = change;
  const graph = await dependencies.graph(workspace);
  const paths = change.paths.map(graph.shown).sort();
  const { touches, unexplained } = await graph.touchedBy(change.paths, range.base);
  const declaration = await compareDeclarations(plugin, change, paths);
  const isInert = inertIn(workspace);
  const inert = new Set(unexplained.filter((path) => isInert(graph.shown(path))));
  const mayBeRead = unexplained.filter((path) => !inert.has(path)).map(graph.shown);
  const shared = await sharedAmong(plugin, workspace, mayBeRead, declaration);
  const removed = declaration.removed.map(({ name }) => name);

  const spread = new Spread(graph);
  recordTouches(spread, graph, touches, inert);
  for (const touch of touches) {
    if (touch.type !== "former-name") continue;
    const dir = posix.dirname(graph.shown(touch.path));
    spread.reach(touch.node, formerOwner(workspace, declaration.removed, dir, touch.ecosystem));
  }
  for (const member of declaration.edited) spread.reachAllOf(member, { type: "declaration" });

  if (spread.nodes.size + removed.length + shared.length > 0) {
    for (const { node, message, location } of graph.problems)
      spread.reach(node, {
        type: "unreadable",
        message,
        location: { ...location, file: graph.shown(location.file) },
      });
    spread.complete(await linkConsumers(services, change), removed);
  }
  const forAll: Cause[] =
    shared.length > 0 ? [{ type: "shared", paths: shared.slice(0, SHARED_PATHS_GIVEN) }] : [];
  return {
    paths,
    causesOf: (member) => spread.causesOf(member).concat(forAll),
    packages: () => new Set([...spread.nodes].map(({ dir }) => graph.shown(dir))),
    removed,
    shared,
    unfollowed: graph.unfollowed,
  };
}
