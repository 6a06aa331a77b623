import type { GitHistory } from "chant-host/contracts/history";
import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Terminal } from "chant-host/plugin";
import { compareText } from "chant-host/plugin-kit";
import { readCommit, treeWithout } from "chant-host/plugin-kit/git";
import { sessionOf } from "../../../shared/attribution.ts";
import type { OnBranch } from "../../../shared/capture.ts";
import { stagedOnly, whyIndexIsBusy } from "../../../shared/index-state.ts";
import type { RestoreDocument, RestoreInput, Snapshot } from "../../contract.ts";
import { warn } from "../notes.ts";
import { services } from "../services.ts";
import type { Services } from "../services.ts";
import { asSnapshot } from "../snapshots/format.ts";
import { keepIgnored } from "../snapshots/keep-ignored.ts";
import { localPartOf, openStore, requireBranch } from "../snapshots/store.ts";
import type { SnapshotStore } from "../snapshots/store.ts";
import { restoreSubmodules } from "../snapshots/submodules.ts";
import { planSwitch, unsaved } from "../snapshots/switch-files.ts";
import { byPath, withWork } from "../snapshots/work.ts";
import type { Work } from "../snapshots/work.ts";
import { principalOf } from "./input.ts";

async function namedSnapshot({ repository, branch }: OnBranch, name: string): Promise<Snapshot> {
  const snapshot = asSnapshot(await readCommit(repository, name).catch(() => null));
  if (!snapshot) {
    throw new ChantError("wip-snapshot-unknown", `${JSON.stringify(name)} is not a snapshot`, {
      remedy: "`chant workspace wip` lists them.",
    });
  }
  if (snapshot.branch === branch) return snapshot;
  throw new ChantError(
    "wip-branch-other",
    `that snapshot is of ${snapshot.branch}, and ${branch} is checked out`,
    {
      remedy: `Switch to ${snapshot.branch} first.`,
    },
  );
}

function latestSnapshot({ latest, checkout }: SnapshotStore): Snapshot {
  if (latest) return latest;
  throw new ChantError("wip-none", `${checkout.branch} has no snapshot`, {
    remedy: "Run `chant workspace wip fetch` if it was saved elsewhere.",
  });
}

/** What the snapshot left out comes back too, unless the file on disk is itself held back. That one stays. */
async function targetTree(
  repository: GitHistory,
  work: Work,
  snapshot: Snapshot,
  whole: string,
): Promise<string> {
  if (whole === snapshot.tree) return whole;
  const localOnly = await repository.diffTrees(snapshot.tree, whole);
  const staying = localOnly.filter(({ path }) => work.withheld.has(path));
  return treeWithout(repository, whole, staying);
}

async function restoreOver(
  injected: Services,
  terminal: Terminal,
  store: SnapshotStore,
  work: Work,
  { snapshot, by }: { snapshot: Snapshot; by: string | null },
): Promise<RestoreDocument> {
  const { repository, branch, head } = store.checkout;
  const { tree, local, withheld } = work;
  const stagedTree = await stagedOnly(repository, head, tree);
  const saved = await localPartOf(repository, snapshot);
  const target = await targetTree(repository, work, snapshot, saved.tree);
  const files = await planSwitch(repository, work, { tree: target, snapshot: snapshot.commit }, withheld);

  const before = { kind: "pre-restore", label: `before ${snapshot.commit.slice(0, 12)}`, by } as const;
  const existing = await store.latestWith(tree, local);
  const checkpoint = {
    created: !existing,
    snapshot: existing ?? (await store.append({ ...before, tree }, local)),
  };
  const staged =
    stagedTree === null
      ? null
      : await store.keepLocally({ ...before, tree: stagedTree, label: `staged ${before.label}` });

  const ids = { snapshot: snapshot.commit, checkpoint: checkpoint.snapshot.commit };
  warn(terminal, await files.apply(ids.checkpoint));
  await repository.run(["reset", "--quiet", head, "--", ":/"]);
  warn(terminal, await keepIgnored(repository, work, files.paths));
  const inner = await restoreSubmodules(injected, repository.root, saved.submodules, ids);
  warn(terminal, [...inner.notes, ...inner.leftOut.map(({ path, reason }) => `${path} ${reason}`)]);
  return {
    action: "restore",
    branch,
    ref: store.ref,
    head,
    snapshot,
    checkpoint,
    staged,
    headMoved: snapshot.head !== head,
    paths: [...files.paths, ...inner.paths].sort(compareText),
    leftOut: byPath([...work.leftOut, ...inner.leftOut]),
  };
}

async function restore(
  injected: Services,
  { input, terminal }: CommandCall<RestoreInput>,
): Promise<CommandResult<RestoreDocument>> {
  const { plugin, histories, identity } = injected;
  const by = await principalOf(identity, input.by);
  const store = await openStore(await requireBranch(histories.of(plugin.git.open())), sessionOf(plugin));
  const snapshot =
    input.snapshot === undefined
      ? latestSnapshot(store)
      : await namedSnapshot(store.checkout, input.snapshot);

  const busy = await whyIndexIsBusy(store.checkout.repository);
  if (busy) throw unsaved(`${busy}, which a snapshot can't hold`, "Finish or abort it first.");

  terminal.progress("Restoring the working tree");
  const data = await withWork(injected, store.checkout, (work) =>
    restoreOver(injected, terminal, store, work, { snapshot, by }),
  );
  terminal.progress(null);
  if (data.staged)
    warn(terminal, [`the index was reset. What it held is the snapshot ${data.staged.commit}`]);
  return { data };
}

export default inject(services, restore);
