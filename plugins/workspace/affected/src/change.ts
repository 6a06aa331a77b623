import { dependenciesService } from "chant-host/contracts/dependencies";
import { historyService } from "chant-host/contracts/history";
import type { GitHistory } from "chant-host/contracts/history";
import { ChantError } from "chant-host/plugin";
import type { Injected, Plugin, Repository, Workspace } from "chant-host/plugin";
import { isWithin, pathFrom } from "chant-host/plugin-kit";
import type { AffectedDocument, AffectedInput } from "../contract.ts";

type Range = AffectedDocument["range"];

export const changeServices = { dependencies: dependenciesService, histories: historyService };
export type Services = Injected<typeof changeServices>;

export interface Change {
  /** The declaration at the end of the change. */
  readonly workspace: Workspace;
  readonly range: Range;
  /** From the git root, sorted. A rename is both of its paths. */
  readonly paths: readonly string[];
  /** The range ends before the workspace was declared, so today's declaration stands in. */
  readonly isBeforeDeclaration: boolean;
}

const UNTRACKED = ["ls-files", "-z", "--others", "--exclude-standard"];

/** A branch's own work starts where it left the base branch. */
async function branchPoint(repository: GitHistory, given: string | undefined): Promise<string | null> {
  const [head, base] = await Promise.all([repository.readObject("HEAD"), repository.base(given)]);
  if (!head) return null;
  if (base) return repository.mergeBase(`${given ?? base.from}...HEAD`, base.commit, head.id);
  throw new ChantError("revision-unknown", "there is no base branch to compare with", {
    remedy:
      "Give a range or --base <rev>, or fetch the default branch. `--base HEAD` counts uncommitted work alone.",
  });
}

async function rangeOf(repository: GitHistory, { range: spec, base: branch }: AffectedInput): Promise<Range> {
  if (spec === undefined) return { spec: null, base: await branchPoint(repository, branch), head: null };
  const { base, head } = await repository.range(spec);
  return { spec, base, head };
}

/** From the git root. An untracked repository is listed with a final slash. */
async function changedPaths(repository: GitHistory, { base, head }: Range): Promise<string[]> {
  const diffing =
    base !== null && (head === null ? repository.diffWorkingTree(base) : repository.diffTrees(base, head));
  const listing = head === null && repository.run(base === null ? [...UNTRACKED, "--cached"] : UNTRACKED);
  const [changes, listed] = await Promise.all([diffing || [], listing || ""]);
  const paths = [...changes.map(({ path }) => path), ...listed.split("\0").filter(Boolean)];
  return [...new Set(paths.map((path) => path.replace(/\/$/, "")))];
}

/** Today's members on the files of a commit that has no declaration. */
async function declaredLater(plugin: Plugin, repository: Repository, commit: string): Promise<Workspace> {
  const { root, displayRoot, repositoryRoot, file, document } = await plugin.workspaces.read();
  const repositoryTree = await repository.tree(commit);
  const tree = repositoryTree.subtree(pathFrom(repository.root, root));
  return plugin.workspaces.load({ tree, repositoryTree, repositoryRoot, displayRoot, file }, document.text);
}

/** The checkout stands for HEAD, so that the answer describes the files that would be built. */
async function workspaceAt(
  services: Services,
  repository: Repository,
  head: string | null,
): Promise<Pick<Change, "workspace" | "isBeforeDeclaration">> {
  const { plugin } = services;
  const now = await plugin.workspaces.locate();
  if (head === null || head === (await repository.readObject("HEAD"))?.id)
    return { workspace: await services.dependencies.load(now), isBeforeDeclaration: false };
  const then = await plugin.workspaces.locate({ at: head });
  if (then && (!now || isWithin(then.tree.root, now.tree.root)))
    return { workspace: await services.dependencies.load(then), isBeforeDeclaration: false };
  return { workspace: await declaredLater(plugin, repository, head), isBeforeDeclaration: true };
}

/** `known` is the workspace to use, for a caller that has read it. */
export async function readChange(
  services: Services,
  input: AffectedInput,
  known?: Workspace,
): Promise<Change> {
  const repository = services.histories.of(services.plugin.git.open());
  const range = await rangeOf(repository, input);
  const [paths, declared] = await Promise.all([
    changedPaths(repository, range),
    known ? { workspace: known, isBeforeDeclaration: false } : workspaceAt(services, repository, range.head),
  ]);
  return { ...declared, range, paths: paths.sort() };
}
