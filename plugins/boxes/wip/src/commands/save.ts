import type { CommandCall, CommandResult } from "chant-host/plugin";
import type { Policy, PushResult, SaveDocument, SaveInput } from "../../contract.ts";
import { leftOutNotes, pushNotes, warn } from "../notes.ts";
import { readablePolicy } from "../replication/policy.ts";
import { openStore, requireBranch } from "../snapshots/store.ts";
import { byPath, withWork } from "../snapshots/work.ts";
import { principalOf, trailerText } from "./input.ts";

type Call = CommandCall<SaveInput>;

const COMPARED = ["kind", "label", "by"] as const;

async function pushOnSave({ plugin, terminal }: Call, policy: Policy): Promise<PushResult> {
  terminal.progress(`Pushing to ${policy.remote}`);
  const result = await (await import("../replication/push.ts")).replicate(plugin, policy);
  warn(terminal, await pushNotes(plugin, result));
  return result;
}

export default async function save(call: Call): Promise<CommandResult<SaveDocument>> {
  const { plugin, input, terminal } = call;
  const label = trailerText("--label", input.label);
  const by = await principalOf(plugin, input.by);
  const checkout = await requireBranch(plugin);

  terminal.progress("Saving the working tree");
  const [work, store, policy] = await Promise.all([
    withWork(plugin, checkout, async (captured) => captured),
    openStore(checkout),
    readablePolicy(plugin, terminal),
  ]);
  const wanted = { tree: work.tree, kind: "save", label, by } as const;
  const same = await store.latestWith(work.tree, work.local);
  const existing = COMPARED.every((key) => same?.[key] === wanted[key]) ? same : null;
  const snapshot = existing ?? (await store.append(wanted, work.local));
  const leftOut = byPath([...work.leftOut, ...work.submoduleWork, ...work.overlooked]);
  warn(terminal, await leftOutNotes(plugin, leftOut, work.withheld.size > 0));

  const replication = policy?.on.includes("save") ? await pushOnSave(call, policy) : null;
  terminal.progress(null);
  const { branch } = checkout;
  return {
    data: { action: "save", branch, ref: store.ref, created: !existing, snapshot, leftOut, replication },
  };
}
