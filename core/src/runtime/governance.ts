import { resolve } from "node:path";
import { ChantError, gitService, isChantError, pluginDisabled } from "chant-host/plugin";
import type { Base, GovernOptions, Repository, Rules, Tree, WorkspacePlace } from "chant-host/plugin";
import { locateDeclaration, parseDeclaration } from "../declaration/locate.ts";
import { otherReaderIn } from "../declaration/reader-choice.ts";
import { WorkingTree } from "../tree/working-tree.ts";
import type { Runtime } from "./runtime.ts";

/** A base commit's runtime never changes, so a long-lived host builds it once. */
const lastGoverned = new WeakMap<Runtime, Runtime>();

/** What shows that a checkout may have been made without its base branch, as a clone of one branch is. */
async function signOfHiddenBase(repository: Repository): Promise<string | null> {
  if (await repository.isShallow()) return "is shallow";
  if ((await repository.attempt(["symbolic-ref", "--quiet", "HEAD"])).exitCode !== 0) return "is detached";
  const fetched = await repository.run(["for-each-ref", "--count=1", "refs/remotes/origin/"]);
  return fetched === "" ? null : "has branches of origin";
}

/** With no base, only a repository that can't have lost one may fall back to its own rules. */
async function refuseIfBaseIsHidden(repository: Repository): Promise<void> {
  const sign = await signOfHiddenBase(repository);
  if (sign === null) return;
  throw new ChantError(
    "base-unusable",
    `this checkout ${sign}, and has no base branch to take its rules from`,
    {
      remedy:
        "Run `git fetch origin +refs/heads/main:refs/remotes/origin/main && git remote set-head origin main`, with your default branch for main.",
    },
  );
}

function unusable(base: Base, error: ChantError): ChantError {
  // A pin of another reader is not a fault of base: the command line hands over to it.
  if (error.details.reader || error.code === "base-unusable") return error;
  const message = `the rules at base (${base.from} ${base.commit.slice(0, 12)}) can't be loaded: ${error.code}: ${error.message}`;
  return new ChantError("base-unusable", message, {
    location: error.location,
    remedy: `Repair base first. ${error.remedy ?? ""}`.trim(),
    cause: error,
  });
}

/** `CHANT_BASE_INSTALL` names a checkout of base with its own packages, since a branch may change or replace them. */
function installOfBase({ context }: Runtime, place: WorkspacePlace): Tree | undefined {
  const checkout = context.env.CHANT_BASE_INSTALL;
  return checkout ? new WorkingTree(resolve(context.cwd, checkout, place.displayRoot)) : undefined;
}

/** A checkout that moves the reader pin has the new reader installed, so base's can't be asked for. */
async function hasMovedReaderPin(
  { plugins: { home } }: Runtime,
  basePlace: WorkspacePlace,
): Promise<boolean> {
  const atBase = otherReaderIn(await parseDeclaration(basePlace));
  const document = atBase && home.place && (await parseDeclaration(home.place).catch(() => null));
  if (!document) return false;
  const here = otherReaderIn(document);
  return here?.package !== atBase.package || here.version !== atBase.version;
}

async function governByBase(from: Runtime, base: Base, place: WorkspacePlace): Promise<Runtime> {
  try {
    const firstWord =
      from.declarations.obeysReaderPin && !(await hasMovedReaderPin(from, place))
        ? from.context.firstWord
        : null;
    const home = { tree: place.tree, place, installed: installOfBase(from, place) };
    const runtime = await from.bootAnother({ ...from.context, firstWord }, home);
    const workspace = await runtime.declarations.load(place);
    runtime.rules = Object.freeze({ source: "base", base, workspace, repositoryTree: place.repositoryTree });
    return runtime;
  } catch (error) {
    throw isChantError(error) ? unusable(base, error) : error;
  }
}

async function governByWorkingTree(
  from: Runtime,
  base: Base | null,
  baseTree: Tree | undefined,
): Promise<Runtime> {
  const runtime = await from.bootAnother(from.context);
  const { place, tree } = runtime.plugins.home;
  const workspace = place && (await runtime.declarations.load(place));
  const repositoryTree = baseTree ?? place?.repositoryTree ?? tree;
  runtime.rules = Object.freeze({ source: "working-tree", base, workspace, repositoryTree });
  return runtime;
}

/** A rule is never left unenforced: every plugin must load, and no rule's enforcer may be off. */
function requireEnforcers(runtime: Runtime, { base, source, workspace, repositoryTree }: Rules): void {
  const { fault } = runtime.plugins;
  if (fault) throw base && source === "base" ? unusable(base, fault) : fault;

  const unenforced = [
    ...(workspace?.unchecked ?? []),
    ...runtime.declarations.unenforcedFiles(repositoryTree),
  ];
  const rule = unenforced.find(({ enforcing }) => enforcing);
  if (!rule) return;
  const message = `${rule.file ?? rule.pointer} states a rule, but its plugin "${rule.plugin}" is disabled`;
  const atBase = source === "base";
  throw pluginDisabled(rule.plugin, message + (atBase ? " at base" : ""), {
    location: rule.pointer === null ? null : workspace?.document.locate(rule.pointer, "key"),
    atBase,
    otherwise: "remove the rule",
  });
}

async function bootGoverned(from: Runtime, revision: string | undefined): Promise<Runtime> {
  const git = await from.container.resolve(gitService);
  const repository = revision === undefined ? git.find() : git.open();
  const base = (await repository?.base(revision)) ?? null;
  if (repository && !base) await refuseIfBaseIsHidden(repository);

  const last = lastGoverned.get(from);
  if (last && last.rules?.base?.commit === base?.commit && last.rules?.base?.from === base?.from) return last;

  const baseTree = base ? await repository?.tree(base.commit) : undefined;
  const place = baseTree && locateDeclaration(from.context.startDir, baseTree);
  if (!base || !place) return governByWorkingTree(from, base, baseTree);
  const runtime = await governByBase(from, base, place);
  lastGoverned.set(from, runtime);
  return runtime;
}

/** The runtime whose host config, plugins and declaration are base's. */
export async function govern(from: Runtime, options: GovernOptions): Promise<Runtime> {
  const runtime = from.rules && options.base === undefined ? from : await bootGoverned(from, options.base);
  if (runtime.rules && !options.tolerant) requireEnforcers(runtime, runtime.rules);
  return runtime;
}
