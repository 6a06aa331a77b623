import { groupBy, isWithin } from "chant-host/plugin-kit";
import type { DependencyGraph, Input, PackageNode, Touch, Touches } from "../../contract.ts";
import { below } from "../files/paths.ts";
import type { Parts } from "../graph/parts.ts";
import { formerNames } from "./former-names.ts";
import { Lockfiles } from "./lockfiles.ts";

/** The packages that a path is a file of. One in no package of its member's may serve any of them. */
function holdersOf({ nodes, nesting }: Parts, path: string): readonly PackageNode[] {
  const node = nodes.nearest(path);
  if (!node) return [];
  if (nodes.isCatchAll(node)) return isManifestOf(node, path) ? [node] : [];
  const hasCode = node.descriptions.some((found) => !found.package.codeless);
  if (hasCode || !node.member || isManifestOf(node, path)) return nesting.holdersOf(node);
  return [...nesting.holdersOf(node), ...nodes.of(node.member).filter(({ dir }) => isWithin(dir, node.dir))];
}

function isManifestOf({ descriptions }: PackageNode, path: string): boolean {
  return descriptions.some(({ manifest }) => manifest.path === path);
}

/** A root member owns all that no other does. Its ecosystems say which of that is really its own, and not everyone's. */
function ownFilesOfRoot({ nodes, nesting }: Parts): (path: string) => boolean {
  const root = nodes.at(nodes.prefix);
  const ecosystems = root?.descriptions.map((found) => nesting.ecosystemOf(found)) ?? [];
  const isSilent = ecosystems.every(({ sources }) => sources.length === 0);
  return (path) => {
    if (!root || isSilent || nodes.nearest(path) !== root || isManifestOf(root, path)) return true;
    return ecosystems.some((ecosystem) => ecosystem.isSource(below(nodes.prefix, path)));
  };
}

/** A file that a manifest mentions may serve others too, unless it is a file that only that ecosystem reads. */
function settlesWhoReads({ ecosystems }: Parts, { ecosystem }: Input, path: string): boolean {
  return (
    ecosystem === null || ecosystems.some(({ name, manifests }) => name === ecosystem && manifests.test(path))
  );
}

/** The packages that name a path among their settings. Many share one list, which is searched once. */
function usersOfSettings({ nodes }: Parts): (path: string) => PackageNode[] {
  const users = nodes.all.flatMap((node) =>
    node.descriptions.flatMap(({ package: { settings } }) => (settings ? [{ node, settings }] : [])),
  );
  const lists = [...groupBy(users, ({ settings }) => settings)];
  return (path) =>
    lists.flatMap(([list, group]) => (list.includes(path) ? group.map(({ node }) => node) : []));
}

export async function touchedBy(
  parts: Parts,
  graph: DependencyGraph,
  paths: readonly string[],
  base: string | null,
): Promise<Touches> {
  const { workspace, nodes, nesting, inputs } = parts;
  const lockfiles = new Lockfiles(parts, base);
  const isRootsOwn = ownFilesOfRoot(parts);
  const configuredBy = usersOfSettings(parts);
  const touches: Touch[] = await formerNames(parts, paths, base);
  const unexplained: string[] = [];

  for (const path of paths) {
    const locked = lockfiles.has(path) ? await lockfiles.reachOf(path) : null;
    const isOwned = nodes.ownerOf(path) !== null && isRootsOwn(path);
    const builders = nesting.buildersAround(path).map(({ node }) => node);
    const holders = new Set(locked && !isOwned ? [] : [...holdersOf(parts, path), ...builders]);
    const readers = inputs.readersOf(path);
    // Git reports a submodule as one path.
    if (workspace.repositoryTree.typeOf(path) === "directory") {
      for (const node of nodes.all) if (isWithin(node.dir, path)) holders.add(node);
      readers.push(...inputs.readersWithin(path));
    }

    for (const node of holders) touches.push({ type: "files", node, path });
    for (const node of locked ?? []) if (!holders.has(node)) touches.push({ type: "lockfile", node, path });
    for (const node of configuredBy(path))
      if (!holders.has(node)) touches.push({ type: "lockfile", node, path });
    for (const { type, from, ecosystem } of readers) {
      const reached = ecosystem === null && from.member ? nodes.of(from.member) : [from];
      for (const node of reached) touches.push({ type, node, path });
    }

    const isNeeded = (node: PackageNode): boolean =>
      node.member ? node.member.dir !== "." : !nodes.isCatchAll(node) && graph.dependantsOf(node).length > 0;
    const isExplained =
      isOwned ||
      locked !== null ||
      [...holders].some(isNeeded) ||
      readers.some((input) => input.from.member && settlesWhoReads(parts, input, path));
    if (!isExplained) unexplained.push(path);
  }
  return { touches, unexplained };
}
