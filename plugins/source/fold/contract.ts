import { posix } from "node:path";
import { defineExtensionPoint, defineService } from "chant-host/plugin";
import type {
  Awaitable,
  ExtensionPoint,
  FoldDecision,
  Json,
  JsonObject,
  Location,
  ModuleSource,
  Repository,
  ServiceToken,
  Severity,
  Tree,
} from "chant-host/plugin";

// Values

/**
 * A value of a source is JSON, `undefined`, or an object with a node under this key. Only the node
 * survives the way back from a file that ran, so a serialiser reads nothing else of such an object.
 */
export const NODE: unique symbol = Symbol.for("chant.node");

export interface Symbolic<Kind extends ValueNode = ValueNode> {
  readonly [NODE]: Kind;
}

export type Props = Readonly<Record<string, unknown>>;

/** What `new Bucket(props, attributes)` makes. Parameters and markers such as `defaultTags` are resources too. */
export interface ResourceNode {
  readonly kind: "resource";
  readonly lexicon: string;
  readonly type: string;
  /** With what `propagate` shares, once the project is evaluated. */
  props: Props;
  /** What `propagate` has shared and `props` doesn't hold yet, with how many composites lie between. */
  shared?: readonly { readonly props: Props; readonly depth: number }[];
  /** The constructor's second argument, such as `DependsOn`. */
  readonly attributes: Props;
  /** Its first entity name once the project is evaluated. It stays null if no file exports it. */
  name: string | null;
}

/** What `new Container(props)` makes. It is inlined where it is used. */
export interface PropertyNode {
  readonly kind: "property";
  readonly lexicon: string;
  readonly type: string;
  readonly props: Props;
}

/** `bucket.Arn`. */
export interface AttributeNode {
  readonly kind: "attribute";
  readonly target: ResourceNode;
  readonly attribute: string;
}

/** A deploy-time expression, kept as written for its lexicon to serialise. */
export interface IntrinsicNode {
  readonly kind: "intrinsic";
  readonly lexicon: string;
  readonly name: string;
  readonly args: readonly unknown[];
}

export interface OutputNode {
  readonly kind: "output";
  /** The name given to `output`, or null for `stackOutput`, which takes its entity's. Unknown if computed. */
  readonly outputName: string | null | Symbolic<UnknownNode>;
  readonly value: unknown;
  /** That of the value, or the `lexicon` option. Null for a literal. */
  readonly lexicon: string | null;
  readonly description?: string;
  readonly exportName?: unknown;
  /** It is written only when this holds. */
  readonly condition?: unknown;
}

export interface CompositeNode {
  readonly kind: "composite";
  readonly name: string;
  readonly members: Readonly<Record<string, Symbolic>>;
}

/** Stands for a function in a module's exports. `callExport` can call it. */
export interface FunctionNode {
  readonly kind: "function";
}

/** Stands for an object of the engine that a running file made, and that is no data. */
export interface BuiltInNode {
  readonly kind: "Map" | "Set" | "RegExp" | "Promise";
  /** The values of a collection. */
  readonly items: readonly unknown[];
}

/** Stands for what didn't fold, under `run: "never"` only. */
export interface UnknownNode {
  readonly kind: "unknown";
  readonly reason: string;
  readonly location: Location;
}

export type ValueNode =
  | ResourceNode
  | PropertyNode
  | AttributeNode
  | IntrinsicNode
  | OutputNode
  | CompositeNode
  | FunctionNode
  | BuiltInNode
  | UnknownNode;

/** The node of a symbolic value. Plain data has none. */
export function nodeOf(value: unknown): ValueNode | undefined {
  // `in` comes first, since a source's own Proxy may throw on a key that it lacks.
  return typeof value === "object" && value !== null && NODE in value ? (value as Symbolic)[NODE] : undefined;
}

// Modules that sources import

export type ResourceClass = new (props?: Props, attributes?: Props) => Symbolic<ResourceNode>;
export type PropertyClass = new (props?: Props) => Symbolic<PropertyNode>;
export type CompositeDefinition<Input> = (props: Input) => Symbolic<CompositeNode>;

/** What JavaScript may try with a value. `read` is any look inside it, such as its length or its lower case. */
export type Use = "test" | "compare" | "text" | "read" | "json" | "spread";

/** Attributes and intrinsics have no value until deployment, so each `Use` of one is an error, unless these say more. */
export interface DeployTimeRules {
  /** What to write instead. */
  readonly remedies: Readonly<Partial<Record<Use, string>>>;
  /** Whether a resource stands for such a value too, as a parameter does. */
  isDeferred?(node: ResourceNode): boolean;
  /** Whether it can't turn out empty or false, so that testing it only asks whether it was given. */
  isTruthy?(node: ValueNode): boolean;
  /** The value of an attribute that the source itself states. */
  known?(node: AttributeNode): string | undefined;
  /** For a target that evaluates expressions inside text. The global `pattern` finds what `of` wrote. */
  readonly text?: { of(node: IntrinsicNode): string | undefined; readonly pattern: RegExp };
  /** Whether the target reads `$$` as a dollar sign, so that a lone one would undo the expression after it. */
  readonly doublesDollars?: boolean;
}

/** The makers of values, and the parts of the authoring API that a lexicon may re-export. */
export interface Authoring {
  /** `attributes` maps a member to its attribute, as `{ Endpoint_Address: "Endpoint.Address" }`. `.Ref` is built in. */
  createResource(type: string, lexicon: string, attributes?: Readonly<Record<string, string>>): ResourceClass;
  createProperty(type: string, lexicon: string): PropertyClass;
  intrinsic(lexicon: string, name: string, args: readonly unknown[]): Symbolic<IntrinsicNode>;
  /** Extend it for an intrinsic with methods, which fold. */
  readonly Intrinsic: new (
    lexicon: string,
    name: string,
    args: readonly unknown[],
  ) => Symbolic<IntrinsicNode>;
  deployTime(lexicon: string, rules: DeployTimeRules): void;
  /** Makes reading a member that an object lacks an error, in place of `undefined`. For a class, give its prototype. */
  closed<Members extends object>(name: string, members: Members): Members;
  /** Its calls fold without being listed. A member is a resource, property, output or composite instance, or undefined. */
  Composite<Input>(factory: (props: Input) => Props, name?: string): CompositeDefinition<Input>;
  /** Lays overrides on props: objects merge at every depth, lists join, and `undefined` is skipped. */
  mergeDefaults(base: Props, overrides?: Props): Props;
  /** An error to throw for a mistake in a source. `path` leads to it within a composite's argument. */
  fault(message: string, detail: { code: string; remedy: string; path?: ValuePath }): Error;
  output(value: unknown, name: string, options?: Props): Symbolic<OutputNode>;
  stackOutput(value: unknown, options?: Props): Symbolic<OutputNode>;
}

export interface SourceModule {
  /** Classes fold under `new`, and data and its methods fold. A function's call folds only if it is listed below. */
  readonly exports: Props;
  /** Exports that are made when first imported, such as thousands of classes. `get` is asked once for a name. */
  readonly lazy?: { names(): Iterable<string>; get(name: string): unknown };
  /** Exports that fold as calls. They must be pure, and leave their arguments alone. Throw on bad arguments. */
  readonly calls?: readonly string[];
  /** Those of `calls` that may be given a function of the source, to call at once or later. */
  readonly callbacks?: readonly string[];
  /** Exports that are written as source in the foldable subset: the absolute path of each one's file. */
  readonly sources?: Readonly<Record<string, string>>;
  /** Exports that fold as template tags. */
  readonly tags?: readonly string[];
}

/** The default export of a `ModuleSource`'s entry. It runs in the host for fold, and in the child for files that run. */
export type ModuleFactory = (authoring: Authoring, data: JsonObject) => Awaitable<SourceModule>;

/**
 * A module whose name gives its specifiers, as `lexicon-aws` and `op` do. `data.specifiers` lists more.
 * @deprecated Tap `foldHook`, with the specifiers as `subjects`.
 */
export const modulePoint: ExtensionPoint<ModuleSource> = defineExtensionPoint("fold.module");

// Projects

export interface BuildParameter {
  readonly type: "string" | "number" | "boolean";
  readonly default?: string | number | boolean;
  readonly enum?: readonly (string | number | boolean)[];
  readonly env?: string;
  readonly required?: boolean;
  readonly description?: string;
}

/** Lets one entity break one rule. */
export interface Waiver {
  readonly rule: string;
  readonly entity: string;
  readonly reason: string;
}

/** The known keys are validated, and others are kept. */
export interface ProjectSettings {
  readonly lexicons?: readonly string[];
  readonly sourceDir?: string;
  readonly build?: { readonly fold?: boolean };
  readonly buildParams?: Readonly<Record<string, BuildParameter>>;
  readonly environments?: readonly (string | { readonly name: string; readonly endpoint?: string })[];
  readonly ownership?: { readonly stack?: string; readonly env?: string; readonly enabled?: boolean };
  readonly lint?: {
    readonly rules?: Readonly<Record<string, Severity | "off">>;
    readonly waivers?: readonly Waiver[];
    /** Files of the organisation's own checks on built output, from the config's directory. */
    readonly policies?: readonly string[];
  };
  readonly [key: string]: unknown;
}

/** The environment variables that code set as it ran. One that it deleted is null. */
export type Assigned = Readonly<Record<string, string | null>>;

export interface ProjectConfig {
  /** `chant.config.ts` or `chant.config.json` by its path in the tree, or null if there is none. */
  readonly file: string | null;
  readonly dir: string;
  readonly settings: ProjectSettings;
  /** The variables that it set, if it ran. Parameters get them, and it runs again before any source that does. */
  readonly assigned?: Assigned;
}

/** The project's policies, by their paths in the tree. They are no sources, wherever they lie. */
export function policyFiles({ dir, settings }: ProjectConfig): string[] {
  return settings.lint?.policies?.map((path) => posix.join(dir, path)) ?? [];
}

/** `never` runs nothing, and leaves an unknown node where a value doesn't fold. Code only ever runs in a child. */
export type RunPolicy = "never" | "sandbox" | "trusted";

export interface SandboxQuery {
  /**
   * Brings `sandbox` as near to `trusted` as is safe: sources start in the current directory, read the whole tree,
   * and have these of the host's variables. A read of another that is set fails with `variable-withheld`, and
   * whatever else the sandbox refuses with `sandbox-denied`, even if the source catches that.
   */
  readonly likeTrusted?: {
    readonly variables: readonly string[];
    /** The host's other variables count as not set. */
    readonly hasNoOthers?: boolean;
  };
  /** Only the last of that: `sandbox` fails at what it refuses, even if the source catches that. */
  readonly failOnRefusal?: boolean;
  /** `CHANT_ENV`, for files that run. */
  readonly environment?: string;
  /** Where they start. By default that is the current directory, or the project's in a plain sandbox. */
  readonly cwd?: string;
  /** A module that folds runs all the same if it may set variables, as `import "dotenv/config"` does. */
  readonly withSetup?: boolean;
  /** Gets each line that running files print, and one for each variable that they look for in vain. */
  readonly onOutput?: (line: string) => void;
}

export interface ConfigQuery extends SandboxQuery {
  /** Looks in the directories above too, up to one with `.git` or `package.json`. */
  readonly climb?: boolean;
  /** For a config that doesn't fold. The default is `sandbox`. Under `never`, keys that don't fold are left out. */
  readonly run?: RunPolicy;
}

export interface DiscoveryQuery {
  /** Paths of the tree to leave out, such as a workspace's members. */
  readonly exclude?: readonly string[];
  /** Also skips directories whose names begin with a dot. */
  readonly skipHidden?: boolean;
}

export interface ProjectQuery extends DiscoveryQuery, SandboxQuery {
  readonly run: RunPolicy;
  /** These sources, in place of all that are below the directory. */
  readonly files?: readonly string[];
  /** Under `never`, also looks for `faults` in the code that doesn't fold. */
  readonly probe?: boolean;
  /** False runs every file. */
  readonly fold?: boolean;
  /** Fails with `fold-strict`, before anything runs, if any file would. */
  readonly strict?: boolean;
  /** Declares the build parameters. */
  readonly config?: ProjectConfig;
  /** `--param` over `--params-file`. They are checked, converted, and completed from the environment and defaults. */
  readonly params?: JsonObject;
  readonly signal?: AbortSignal;
}

export interface Entity {
  readonly name: string;
  readonly node: ResourceNode | OutputNode;
  readonly file: string;
  readonly exportName: string;
  /** The name that it would have, were there no namesake in another directory. */
  readonly plainName?: string;
  /** The instance that it is a member of, the outermost if they nest, and its composite's name. */
  readonly composite: { readonly instance: string; readonly name: string } | null;
  /** Where it is exported. */
  location(): Location;
}

/** A resource or output that is left out, since it is not exported, or only inside an object or a nested list. */
export interface Stray {
  readonly node: Entity["node"];
  /** The export that holds it, if one does. */
  readonly exportName: string | null;
  /** It is a member of a lexicon's composite, whose user took other members and left this one. */
  readonly isLeftOver?: boolean;
  /** It is made in a file that the sources import but that is none of them, and so may serve other projects too. */
  readonly isOutside?: boolean;
  readonly location: Location;
}

/** A mistake that stops a source when it runs, such as a test of a deploy-time value. */
export interface Fault {
  readonly code: string;
  readonly message: string;
  readonly remedy: string;
  readonly location: Location;
}

/** Keys below a resource's props, else below its second argument. */
export type ValuePath = readonly (string | number)[];

export interface Provenance {
  /** Where the last key of the path, or the nearest one above it, is written. */
  readonly key: Location;
  /** Where the value itself is written, after following constants, imports, spreads and arguments. */
  readonly origin: Location;
  /** False when only something that holds the value was found, as for one that a lexicon or a running file made. */
  readonly exact: boolean;
}

export interface Project {
  /** By file, then by export name. A resource that has two names is listed twice. */
  readonly entities: readonly Entity[];
  /** Searches the exports, so ask once. */
  strays(): readonly Stray[];
  /** The symbolic links to sources, which are not followed. */
  readonly links: readonly string[];
  /** Under `never`, those that show without running. */
  readonly faults: readonly Fault[];
  /** One for each discovered file. */
  readonly decisions: readonly FoldDecision[];
  /** Under `never`, the exports, items and members that may be entities. `*` stands for exports that can't be seen. */
  readonly unknown: readonly (UnknownNode & { readonly file: string; readonly exportName: string })[];
  /** The lexicons that sources import, such as `aws`. */
  readonly lexicons: readonly string[];
  readonly params: JsonObject;
  /** Every source that was read, for a watcher. */
  readonly files: readonly string[];
  /** The first call folds the project again to record positions, so a clean build pays nothing for them. */
  trace(entity: string, path?: ValuePath): Promise<Provenance>;
  /** Whether a file is a lexicon's own source, such as a composite, and none of the project's. */
  isShipped(file: string): boolean;
}

/** What a source imports, at an offset of its text. */
export interface Import {
  readonly target: string;
  readonly source: { readonly path: string; readonly text: string };
  readonly at: number;
}

export interface Imports {
  /** Those of the tree's files, however indirect. */
  readonly files: readonly Import[];
  /** Those of packages, by name. */
  readonly packages: readonly Import[];
  /** Where an import can't be followed. */
  readonly problems: readonly { readonly message: string; readonly location: Location }[];
}

export interface ModuleQuery extends SandboxQuery {
  /** For a module that doesn't fold. The default is `sandbox`. */
  readonly run?: RunPolicy;
}

export interface ModuleData {
  /** By export name, `default` included. */
  readonly exports: Props;
  readonly assigned?: Assigned;
  readonly decision: FoldDecision;
  /** Where an export, or a key below it, is written. */
  locate(exportName: string, path?: ValuePath): Promise<Location>;
}

export interface ExportCall {
  readonly args: readonly Json[];
  /** Passed as one more argument. The function gets their answers at once, and is run again as they come in. */
  readonly helpers?: Readonly<Record<string, (...args: Json[]) => Awaitable<Json | undefined>>>;
}

/** A plugin's module, whose default export is called in the sandbox with the exports of some files, and `input`. */
export interface Driver {
  /** From `plugin.moduleFile`. */
  readonly entry: string;
  readonly input: Json;
  /** The directory that the files may read. */
  readonly dir: string;
  readonly onOutput?: (line: string) => void;
}

/**
 * Paths are from the tree's root, in results too. Give the widest tree you have, so that imports which leave
 * the directory resolve at a revision. Failures are located `ChantError`s.
 */
export interface Fold {
  config(tree: Tree, dir: string, query?: ConfigQuery): Promise<ProjectConfig>;
  /** The source files below a directory, in build order. */
  discover(tree: Tree, dir: string, query?: DiscoveryQuery): Promise<string[]>;
  /**
   * A revision as a checkout would hold it, with its links, submodules and Git LFS files. A source that needs what
   * this clone lacks fails with `revision-incomplete`. So does one that needs an ignored or filtered file, unless
   * that lies in one of the `passed` paths, and is then taken from the working tree.
   */
  checkout(repository: Repository, revision: string, passed: readonly string[]): Promise<Tree>;
  /** What a project's sources and config import. Nothing is evaluated. */
  imports(tree: Tree, dir: string, query?: DiscoveryQuery): Promise<Imports>;
  /** Under `run: "never"` a broken file fails nothing: its decision says why it didn't fold. */
  evaluate(tree: Tree, dir: string, query: ProjectQuery): Promise<Project>;
  /** One module's exports as data. Fails with `source-missing` if there is no such file. */
  readModule(tree: Tree, file: string, query?: ModuleQuery): Promise<ModuleData>;
  /** Calls an exported function in the sandbox, once for each call, and gives the results. */
  callExport(tree: Tree, file: string, name: string, calls: readonly ExportCall[]): Promise<unknown[]>;
  /** Runs files in the sandbox, and gives what the driver makes of their exports. */
  drive(tree: Tree, files: readonly string[], driver: Driver): Promise<unknown>;
}

export const foldService: ServiceToken<Fold> = defineService("fold.service");
