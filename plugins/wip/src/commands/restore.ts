import { withCapture } from "@chant-host/lib/git/capture";
import type { Capture, OnBranch } from "@chant-host/lib/git/capture";
import { readCommit } from "@chant-host/lib/git/commits";
import { stagedOnly, whyIndexIsBusy } from "@chant-host/lib/git/index-state";
import { secretScannerService } from "chant-host/contracts/boxes";
import type { SecretScanner } from "chant-host/contracts/boxes";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import type { RestoreDocument, RestoreInput, Snapshot } from "../../contract.ts";
import { warn } from "../notes.ts";
import { asSnapshot } from "../snapshots/format.ts";
import { keepIgnored } from "../snapshots/keep-ignored.ts";
import { openStore, requireBranch } from "../snapshots/store.ts";
import type { SnapshotStore } from "../snapshots/store.ts";
import { planSwitch, unsaved } from "../snapshots/switch-files.ts";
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

async function restoreOver(
  store: SnapshotStore,
  capture: Capture,
  snapshot: Snapshot,
  by: string | null,
): Promise<RestoreDocument> {
  const { checkout, ref, latest } = store;
  const { repository, branch, head } = checkout;
  const { tree, leftOut } = capture;
  const stagedTree = await stagedOnly(repository, head, tree);
  const files = await planSwitch(repository, capture, snapshot.tree);

  const before = { kind: "pre-restore", label: `before ${snapshot.commit.slice(0, 12)}`, by } as const;
  const isSaved = latest?.tree === tree && latest.head === head;
  const checkpoint = {
    created: !isSaved,
    snapshot: isSaved ? latest : await store.append({ ...before, tree }),
  };
  const staged =
    stagedTree === null
      ? null
      : await store.keepLocally({ ...before, tree: stagedTree, label: `staged ${before.label}` });

  await files.apply();
  await repository.run(["reset", "--quiet", head, "--", ":/"]);
  const headMoved = snapshot.head !== head;
  return {
    action: "restore",
    branch,
    ref,
    head,
    snapshot,
    checkpoint,
    staged,
    headMoved,
    paths: files.paths,
    leftOut,
  };
}

export default async function restore({
  plugin,
  input,
  terminal,
}: CommandCall<RestoreInput>): Promise<CommandResult<RestoreDocument>> {
  const by = await principalOf(plugin, input.by);
  const store = await openStore(await requireBranch(plugin));
  const snapshot =
    input.snapshot === undefined
      ? latestSnapshot(store)
      : await namedSnapshot(store.checkout, input.snapshot);

  const busy = await whyIndexIsBusy(store.checkout.repository);
  if (busy) throw unsaved(`${busy}, which a snapshot can't hold`, "Finish or abort it first.");

  terminal.progress("Restoring the working tree");
  const scanner = (): Promise<SecretScanner> => plugin.resolve(secretScannerService);
  const data = await withCapture(store.checkout, scanner, async (capture) => {
    const restored = await restoreOver(store, capture, snapshot, by);
    warn(terminal, await keepIgnored(store.checkout.repository, capture, restored.paths));
    return restored;
  });
  terminal.progress(null);
  if (data.staged)
    warn(terminal, [`the index was reset. What it held is the snapshot ${data.staged.commit}`]);
  return { data };
}
