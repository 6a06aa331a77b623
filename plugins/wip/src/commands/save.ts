import { withCapture } from "@chant-host/lib/git/capture";
import { secretScannerService } from "chant-host/contracts/boxes";
import type { SecretScanner } from "chant-host/contracts/boxes";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import type { Policy, PushResult, SaveDocument, SaveInput, Snapshot } from "../../contract.ts";
import { leftOutNotes, pushNotes, warn } from "../notes.ts";
import { readablePolicy } from "../replication/policy.ts";
import { openStore, requireBranch } from "../snapshots/store.ts";
import type { NewSnapshot, SnapshotStore } from "../snapshots/store.ts";
import { principalOf, trailerText } from "./input.ts";

type Call = CommandCall<SaveInput>;

const COMPARED = ["tree", "kind", "label", "by"] as const;

function savedAlready({ latest, checkout }: SnapshotStore, wanted: NewSnapshot): Snapshot | null {
  return latest?.head === checkout.head && COMPARED.every((key) => latest[key] === wanted[key])
    ? latest
    : null;
}

async function pushOnSave({ plugin, terminal }: Call, policy: Policy): Promise<PushResult> {
  terminal.progress(`Pushing to ${policy.remote}`);
  const result = await (await import("../replication/push.ts")).replicate(plugin, policy);
  warn(terminal, pushNotes(result));
  return result;
}

export default async function save(call: Call): Promise<CommandResult<SaveDocument>> {
  const { plugin, input, terminal } = call;
  const label = trailerText("--label", input.label);
  const by = await principalOf(plugin, input.by);
  const checkout = await requireBranch(plugin);

  terminal.progress("Saving the working tree");
  const scanner = (): Promise<SecretScanner> => plugin.resolve(secretScannerService);
  const [{ tree, leftOut }, store, policy] = await Promise.all([
    withCapture(checkout, scanner, async (capture) => capture),
    openStore(checkout),
    readablePolicy(plugin, terminal),
  ]);
  const wanted = { tree, kind: "save", label, by } as const;
  const existing = savedAlready(store, wanted);
  const snapshot = existing ?? (await store.append(wanted));
  warn(terminal, leftOutNotes(leftOut));

  const replication = policy?.on.includes("save") ? await pushOnSave(call, policy) : null;
  terminal.progress(null);
  const { branch } = checkout;
  return {
    data: { action: "save", branch, ref: store.ref, created: !existing, snapshot, leftOut, replication },
  };
}
