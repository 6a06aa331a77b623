import { dependenciesService } from "chant-host/contracts/dependencies";
import { historyService } from "chant-host/contracts/history";
import { membersService } from "chant-host/contracts/members";
import type { Injected, JsonObject, Terminal, Workspace } from "chant-host/plugin";
import { claimName, toName } from "chant-host/plugin-kit";
import type { MovedMember, SkippedProject } from "../contract.ts";
import { findMoves } from "./moves.ts";
import { nameProjects } from "./names.ts";
import { shippedPacks } from "./packs.ts";
import type { Pack } from "./packs.ts";
import { ancestorsOf, directoriesOf, enclosing, isHidden } from "./survey/directories.ts";
import { findGroups } from "./survey/groups.ts";
import type { FoundGroup } from "./survey/groups.ts";
import { Packages } from "./survey/packages.ts";
import { chooseProjects, claimedDirectories } from "./survey/projects.ts";
import type { Project } from "./survey/projects.ts";

export interface ProposedEntry extends JsonObject {
  readonly name: string;
  readonly kind: string;
  readonly dir?: string;
}

export interface Proposal {
  /** Members by directory, then groups. */
  readonly entries: readonly ProposedEntry[];
  readonly moved: readonly MovedMember[];
  /** The packs that the entries need pinned. */
  readonly packs: readonly Pack[];
  /** The directories of the new members, and the new groups' matches. */
  readonly directories: readonly string[];
  readonly skipped: readonly SkippedProject[];
}

export const proposalServices = {
  members: membersService,
  dependencies: dependenciesService,
  histories: historyService,
};
export type Caller = Injected<typeof proposalServices> & { readonly terminal: Terminal };

interface Survey {
  readonly projects: readonly Project[];
  readonly groups: readonly FoundGroup[];
  readonly skipped: readonly SkippedProject[];
}

/** Looks at whatever the workspace's entries and pins don't cover yet. */
async function survey(
  { members }: Caller,
  workspace: Workspace,
  packages: Packages,
  packs: readonly Pack[],
): Promise<Survey> {
  const { tree } = workspace;
  const kinds = await members.kindsWith(
    workspace,
    packs.flatMap((pack) => pack.kinds),
  );
  const memberDirs = new Set(workspace.members.map(({ dir }) => dir));
  const covered = new Set([
    ...workspace.members.filter(({ kind }) => kind === "workspace").map(({ dir }) => dir),
    ...(await members.groups(workspace)).flatMap(({ matches }) => matches),
    ...workspace.pins.flatMap(({ path }) => path ?? []),
    ...packs.map(({ path }) => path).filter((path) => tree.typeOf(`${path}/workspace-kinds.json`) !== null),
  ]);
  const directories = directoriesOf(packages.files).filter((dir) => !enclosing(dir, covered));
  const unowned = [".", ...directories].filter((dir) => !memberDirs.has(dir) && !enclosing(dir, memberDirs));
  const claimed = await claimedDirectories(kinds, packages, unowned);

  const nested = new Set(
    claimed.filter(({ claims }) => claims[0]?.name === "workspace").map(({ dir }) => dir),
  );
  const aboveOwned = ancestorsOf([...memberDirs, ...nested, ...covered]);
  const groups = await findGroups({
    tree,
    directories: directories.filter((dir) => !isHidden(dir)),
    holdsProject: (dir) => members.holdsProject(workspace, dir),
    isFree: (dir) => !memberDirs.has(dir) && !aboveOwned.has(dir) && !enclosing(dir, nested),
  });

  const matched = new Set(groups.flatMap(({ matches }) => matches));
  const { chosen, skipped } = chooseProjects(
    tree,
    packages,
    claimed.filter(({ dir }) => !enclosing(dir, matched)),
    [...memberDirs],
  );
  return { projects: chosen, groups, skipped };
}

export async function packagesOf({ dependencies }: Caller, workspace: Workspace): Promise<Packages> {
  return new Packages(await dependencies.graph(workspace));
}

/** Proposes entries for the projects that a workspace doesn't list. With `usePacks`, the shipped kinds count as pinned. */
export async function propose(
  caller: Caller,
  workspace: Workspace,
  usePacks: boolean,
  workspaceName: string = workspace.name,
): Promise<Proposal> {
  const { plugin, members, histories, terminal } = caller;
  const pinned = (await members.kinds(workspace)).all;
  const packs = (await shippedPacks(plugin)).filter(
    (pack) => !pack.kinds.some(({ name }) => pinned.has(name)),
  );
  terminal.progress("Looking for projects");
  const packages = await packagesOf(caller, workspace);
  const { projects: found, groups, skipped } = await survey(caller, workspace, packages, packs);
  const repository = plugin.git.find(workspace.root);
  const foundDirs = found.map(({ dir }) => dir);
  const moved = repository ? await findMoves(histories.of(repository), workspace, foundDirs) : [];
  const projects = found.filter(({ dir }) => !moved.some(({ to }) => to === dir));
  terminal.progress(null);
  for (const warning of packages.warnings()) terminal.note(warning);
  const taken = new Set([...workspace.members, ...workspace.groups].map(({ name }) => name));

  const names = nameProjects(
    workspaceName,
    packages,
    projects.map(({ dir }) => dir),
    taken,
  );
  const entries: ProposedEntry[] = [];
  for (const { dir, claims, listedBy } of projects) {
    const kind = claims.find(({ name }) => usePacks || pinned.has(name))?.name;
    // With no kind, a root that is the only project needs no member.
    if (dir === "." && !kind && projects.length + workspace.members.length === 1) continue;
    const name = names.get(dir) as string;
    const because = listedBy ? `a package of ${listedBy}` : claims[0]?.description.split(",")[0];
    entries.push(kind ? { name, dir, kind } : { name, dir, kind: "other", because });
  }
  for (const { words, globs } of groups) {
    const name = claimName(toName(words.join("-"), "examples"), taken);
    entries.push({ name, kind: "examples", glob: globs.length === 1 ? globs[0] : globs });
  }

  const usedKinds = new Set(entries.map(({ kind }) => kind));
  return {
    entries,
    moved,
    packs: packs.filter((pack) => pack.kinds.some(({ name }) => usedKinds.has(name))),
    directories: [...entries.flatMap(({ dir }) => dir ?? []), ...groups.flatMap(({ matches }) => matches)],
    skipped,
  };
}
