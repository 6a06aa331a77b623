import { withCapture } from "@chant-host/lib/git/capture";
import { secretScannerService } from "chant-host/contracts/boxes";
import type { SecretScanner } from "chant-host/contracts/boxes";
import { isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import type { Policy, PushResult, SaveDocument, SaveInput } from "../../contract.ts";
import { leftOutNotes, pushNotes, warn } from "../notes.ts";
import { findPolicy } from "../replication/policy.ts";
import { openStore } from "../snapshots/store.ts";
import { principalOf, trailerText } from "./input.ts";

type Call = CommandCall<SaveInput>;

/** Work in progress may well include a half-edited declaration, and must be saved all the same. */
async function readablePolicy({ plugin, terminal }: Call): Promise<Policy | null> {
  try {
    return await findPolicy(plugin);
  } catch (error) {
    if (!isChantError(error)) throw error;
    warn(terminal, [
      `nothing is pushed while the declaration can't be read (${error.code}: ${error.message})`,
    ]);
    return null;
  }
}

async function snapshotWorkingTree({ plugin, input }: Call): Promise<Omit<SaveDocument, "replication">> {
  const label = trailerText("--label", input.label);
  const by = await principalOf(plugin, input.by);
  const store = await openStore(plugin);
  const { checkout, ref, latest } = store;

  const scanner = (): Promise<SecretScanner> => plugin.resolve(secretScannerService);
  return withCapture(checkout, scanner, async ({ tree, leftOut }) => {
    const isSaved =
      latest?.kind === "save" &&
      latest.tree === tree &&
      latest.head === checkout.head &&
      latest.label === label &&
      latest.by === by;
    const snapshot = isSaved ? latest : await store.append({ tree, kind: "save", label, by });
    return { action: "save", branch: checkout.branch, ref, created: !isSaved, snapshot, leftOut };
  });
}

async function pushOnSave({ plugin, terminal }: Call, policy: Policy): Promise<PushResult> {
  terminal.progress(`Pushing to ${policy.remote}`);
  const result = await (await import("../replication/push.ts")).replicate(plugin, policy);
  warn(terminal, pushNotes(result));
  return result;
}

export default async function save(call: Call): Promise<CommandResult<SaveDocument>> {
  const { terminal } = call;
  terminal.progress("Saving the working tree");
  const [saved, policy] = await Promise.all([snapshotWorkingTree(call), readablePolicy(call)]);
  warn(terminal, leftOutNotes(saved.leftOut));
  const replication = policy?.on.includes("save") ? await pushOnSave(call, policy) : null;
  terminal.progress(null);
  return { data: { ...saved, replication } };
}
