import type { GitHistory } from "chant-host/contracts/history";
import type { Screen } from "chant-host/contracts/secrets";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Terminal } from "chant-host/plugin";
import { sessionOf } from "../../../shared/attribution.ts";
import type { Policy, PushResult, SaveDocument, SaveInput } from "../../contract.ts";
import { leftOutNotes, pushNotes, warn } from "../notes.ts";
import { readablePolicy } from "../replication/policy.ts";
import { services } from "../services.ts";
import type { Services } from "../services.ts";
import { openStore, requireBranch } from "../snapshots/store.ts";
import { byPath, withWork } from "../snapshots/work.ts";
import { principalOf, trailerText } from "./input.ts";

const COMPARED = ["kind", "label", "by"] as const;

async function pushOnSave(
  screen: Screen,
  repository: GitHistory,
  terminal: Terminal,
  policy: Policy,
): Promise<PushResult> {
  terminal.progress(`Pushing to ${policy.remote}`);
  const { replicate } = await import("../replication/push.ts");
  const result = await replicate(screen, repository, policy);
  warn(terminal, pushNotes(screen, result));
  return result;
}

async function save(
  injected: Services,
  { input, terminal }: CommandCall<SaveInput>,
): Promise<CommandResult<SaveDocument>> {
  const { plugin, screen, histories, identity } = injected;
  const label = trailerText("--label", input.label);
  const by = await principalOf(identity, input.by);
  const checkout = await requireBranch(histories.of(plugin.git.open()));

  terminal.progress("Saving the working tree");
  const [work, store, policy] = await Promise.all([
    withWork(injected, checkout, async (captured) => captured),
    openStore(checkout, sessionOf(plugin)),
    readablePolicy(plugin, terminal),
  ]);
  const wanted = { tree: work.tree, kind: "save", label, by } as const;
  const same = await store.latestWith(work.tree, work.local);
  const existing = COMPARED.every((key) => same?.[key] === wanted[key]) ? same : null;
  const snapshot = existing ?? (await store.append(wanted, work.local));
  const leftOut = byPath([...work.leftOut, ...work.submoduleWork, ...work.overlooked]);
  warn(terminal, leftOutNotes(screen, leftOut, work.withheld.size > 0));

  const replication = policy?.on.includes("save")
    ? await pushOnSave(screen, checkout.repository, terminal, policy)
    : null;
  terminal.progress(null);
  const { branch } = checkout;
  return {
    data: { action: "save", branch, ref: store.ref, created: !existing, snapshot, leftOut, replication },
  };
}

export default inject(services, save);
