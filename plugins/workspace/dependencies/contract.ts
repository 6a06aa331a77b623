/** Every path here is from the git root, since a package may depend on one outside its workspace. */
import { defineCommand, defineExtensionPoint, defineField, defineService } from "chant-host/plugin";
import type {
  Awaitable,
  ChantError,
  CommandToken,
  ExtensionPoint,
  FieldToken,
  Location,
  Member,
  ServiceToken,
  Tree,
  Workspace,
  WorkspacePlace,
} from "chant-host/plugin";

// Ecosystems

export interface PackageManifest {
  /** From the tree's root. */
  readonly path: string;
  readonly text: string;
}

/** A name or a path that a package asks for. A path is from the manifest's directory, or with a first `/` from the tree's root. */
export interface Need {
  readonly target: string;
  /** Only its tests or tools need it. */
  readonly development?: boolean;
  /** Only its own tests or the like use it, so it can't reach the package's dependants, as a tool or bundled code could. */
  readonly testOnly?: boolean;
  /** For an input: all of it is read, even if it is a directory above the package. */
  readonly isWhole?: boolean;
  /** For a name that is another ecosystem's. */
  readonly ecosystem?: string;
  /** The file that states it, if that is not the manifest. */
  readonly source?: PackageManifest;
  /** Where: an offset, or words to find one after the other. The default is the target. */
  readonly at?: number | readonly string[];
}

export interface Package {
  /** What other packages call it, in the form that `needsNames` has. */
  readonly name: string | null;
  readonly aliases?: readonly string[];
  /** What to call a member after. The default is the name. */
  readonly title?: string;
  /** Where it is, written as a need's path. The default is the manifest's directory. */
  readonly dir?: string;
  readonly needsNames: readonly (string | Need)[];
  readonly needsPaths: readonly (string | Need)[];
  /** Paths that whichever package holds each one's `source` depends on. */
  readonly imports?: readonly Need[];
  /** Files and directories that it reads. Only a change to those reaches it. */
  readonly inputs?: readonly (string | Need)[];
  /** Other packages' manifests, from the tree's root, that bear on how it is built. As lockfiles, they make no edge. */
  readonly settings?: readonly string[];
  /** Paths that it may need. The default is each `../` path that its manifest spells out. */
  readonly mentions?: readonly Need[];
  /** The packages of its workspace, as globs from its directory. A first `!` excludes. */
  readonly gathers?: {
    readonly label: string;
    readonly globs: readonly string[];
    /** A wildcard takes no directory whose name starts with a dot, unless the glob has such a name. */
    readonly skipsHidden?: boolean;
  };
  /** It has no code of its own, as the root of a workspace may not. */
  readonly codeless?: boolean;
  /** Why it may need more than this says. It then counts as affected by any change. */
  readonly doubts?: readonly ChantError[];
}

/** What one manifest gives: its packages, or why it can't be understood. */
export type Reading = Package | readonly Package[] | ChantError;

/** Gives a reading for each manifest, in order. `files` are all that the tree holds. */
export type Ecosystem = (
  manifests: readonly PackageManifest[],
  tree: Tree,
  files: readonly string[],
) => Awaitable<readonly Reading[]>;

/** The `data` of a contribution. Its globs match the end of a path, and have `*` and `**`. */
export interface EcosystemFiles {
  /** The contribution is imported only where a file matches. */
  readonly manifest: string | readonly string[];
  /** Lockfiles and shared settings. A change to one reaches each of the ecosystem's packages below its directory. */
  readonly lockfiles?: readonly string[];
  /** What a package builds, though it stands at the root among other members, or the file is in a member inside it. */
  readonly sources?: readonly string[];
  /** The ecosystem whose tools build these packages, and whose lockfiles they share. */
  readonly family?: string;
  /** A package inside another's directory is never part of that one, even if no workspace lists it. */
  readonly standalone?: boolean;
}

/** The id is the one that plugins of API 1.0 contribute to. */
export const ecosystemPoint: ExtensionPoint<Ecosystem> = defineExtensionPoint("affected.ecosystem");

/** A package at or below a lockfile. */
export interface LockedPackage {
  /** From the lockfile's directory. */
  readonly dir: string;
  readonly name: string | null;
  readonly manifest: PackageManifest;
}

export interface LockfileChange {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  readonly packages: readonly LockedPackage[];
}

/** Picks the packages that a change to a lockfile reaches. Null, or a `ChantError`, means all of them. */
export type LockfileReader = (change: LockfileChange) => Awaitable<readonly LockedPackage[] | null>;

/** A contribution's `data` is `{ ecosystem, files }`, and the files are among that ecosystem's `lockfiles`. */
export const lockfilePoint: ExtensionPoint<LockfileReader> = defineExtensionPoint("dependencies.lockfile");

// The graph

/** A package as one manifest describes it. */
export interface Description {
  readonly ecosystem: string;
  readonly manifest: PackageManifest;
  readonly package: Package;
}

/** A directory that has a manifest, or is a member's. */
export interface PackageNode {
  readonly dir: string;
  readonly member: Member | null;
  readonly descriptions: readonly Description[];
}

interface Stated {
  readonly ecosystem: string | null;
  /** The file that states it. */
  readonly file: string;
  location(): Location;
}

/** `from` needs `to`. Under `contains`, `to` lies inside `from`, and is built as part of it. */
export interface Edge extends Stated {
  readonly type: "dependency" | "contains" | "link" | Input["type"];
  readonly from: PackageNode;
  readonly to: PackageNode;
  readonly development: boolean;
  /** As in `Need`. */
  readonly testOnly?: boolean;
}

/** A file, directory or glob that a package reads. */
export interface Input extends Stated {
  readonly type: "input" | "generator-source";
  readonly from: PackageNode;
  readonly path: string;
  /** As in `Need`. */
  readonly testOnly?: boolean;
}

/** A manifest that is not understood in full. */
export interface Problem {
  readonly node: PackageNode;
  readonly ecosystem: string;
  readonly message: string;
  readonly location: Location;
}

/** One member's need of another, perhaps by way of packages that no member owns. */
export interface MemberEdge {
  readonly from: Member;
  readonly to: Member;
  /** The first step, which `from` states. It is for development if any step is. */
  readonly edge: Edge;
}

/** How a changed path reaches a package at first hand. */
export type Touch = { readonly node: PackageNode; readonly path: string } & (
  | { readonly type: "files" | "lockfile" | Input["type"] }
  /** It asks for a name that the manifest at `path` had at base. */
  | { readonly type: "former-name"; readonly ecosystem: string }
);

export interface Touches {
  readonly touches: readonly Touch[];
  /** The paths that nothing says who reads: they are no member's own, and none names them. */
  readonly unexplained: readonly string[];
}

export interface DependencyGraph {
  /** Every unignored file of the repository. */
  readonly files: readonly string[];
  readonly nodes: readonly PackageNode[];
  readonly problems: readonly Problem[];
  /** The plugins that are off, and would have read edges from this repository. */
  readonly unfollowed: readonly string[];
  nodeAt(dir: string): PackageNode | undefined;
  /** The first is at the member's own directory. */
  nodesOf(member: Member): readonly PackageNode[];
  /** The workspaces, such as "the pnpm workspace", that list or exclude a package. */
  listingOf(node: PackageNode): { readonly listedBy?: string; readonly excludedBy?: string };
  /** The edges of manifests that lead to a package, along which any change of it spreads. */
  dependantsOf(node: PackageNode): readonly Edge[];
  /** Every edge, links and inputs too. */
  edges(): Promise<readonly Edge[]>;
  /** One for each pair of members and way of depending. To leave out links spares reading the sources that infer them. */
  memberEdges(options?: { readonly links?: boolean }): Promise<readonly MemberEdge[]>;
  /** What a change of these paths since the commit `base` reaches at first hand. */
  touchedBy(paths: readonly string[], base: string | null): Promise<Touches>;
  /** A path from the workspace root, for output. */
  shown(path: string): string;
}

export interface Link {
  readonly consumer: Member;
  /** A name, which may be no member's. */
  readonly producer: string;
  readonly pointer: string;
}

export interface PossibleLink {
  readonly consumer: Member;
  readonly producers: readonly Member[];
  /** Why it can't be known. */
  readonly reasonFor: (producer: Member) => string;
}

export interface Dependencies {
  /** Loads a workspace whose graph will be asked for, while git lists its files. With null, it reads the current one. */
  load(place: WorkspacePlace | null): Promise<Workspace>;
  /** Read the workspace at a revision to get that revision's graph. */
  graph(workspace: Workspace): Promise<DependencyGraph>;
  /** Declared links whatever their status, and each candidate of an inferred join. */
  links(workspace: Workspace): Promise<readonly Link[]>;
  /** The joins that can't be ruled out without running code. They are no edges of the graph. `sandbox` runs it, to narrow them. */
  possibleLinks(
    workspace: Workspace,
    options?: { readonly sandbox?: boolean },
  ): Promise<readonly PossibleLink[]>;
}

export const dependenciesService: ServiceToken<Dependencies> = defineService("dependencies.service");

// Settings

/** A member's name or a glob of names, `kind:<kind>` or `role:<role>`. */
export type Selectors = string | readonly string[];

export interface Boundary {
  readonly from: Selectors;
  readonly only?: Selectors;
  readonly never?: Selectors;
  /** False leaves out what only tests and tools need. */
  readonly development?: boolean;
  readonly because?: string;
}

export interface DependencyRules {
  /** `production` leaves out what only tests and tools need. */
  readonly cycles?: "production" | "all" | "allow";
  readonly boundaries?: readonly Boundary[];
}

export const rulesField: FieldToken<DependencyRules> = defineField("/x-dependencies");
/** The globs are from the workspace root. */
export const inputsField: FieldToken<{ readonly inputs?: readonly string[] }> =
  defineField("/members/*/x-dependencies");

// Commands

/** Its paths are from the workspace root. */
export interface Step {
  readonly from: { readonly member: string | null; readonly dir: string };
  readonly to: { readonly member: string | null; readonly dir: string };
  readonly type: Edge["type"];
  readonly ecosystem: string | null;
  readonly development: boolean;
  readonly location: Location;
  /** For a link that is only possible: why it can't be known. */
  readonly doubt?: string;
}

export interface WhyDocument {
  readonly from: string;
  readonly to: string;
  /** A shortest path, or null if there is none. */
  readonly path: readonly Step[] | null;
}

export const whyCommand: CommandToken<{ from: string; to: string; at?: string }, WhyDocument> =
  defineCommand("workspace why");
