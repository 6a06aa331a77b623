import { count } from "@chant-host/lib/text";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import { ledgerService } from "../../contract.ts";
import type { SyncResult } from "../../contract.ts";
import { BRANCH_NAME } from "../branch/tips.ts";

function failure(result: SyncResult): ChantError {
  const document = { ...result };
  if (result.state === "no-remote") {
    const remedy = "Add one with `git remote add origin <url>`. The facts stay in this clone until then.";
    return new ChantError("ledger-no-remote", 'this repository has no remote, such as "origin"', {
      remedy,
      document,
    });
  }
  const message = result.warning ?? "";
  if (result.state === "synced")
    return new ChantError("ledger-conflict", message, {
      remedy: "Read it with `git show`, and write it again.",
      document,
    });
  return new ChantError("ledger-unreachable", message, {
    remedy: "Check your access to the remote.",
    document,
  });
}

function report(result: SyncResult, verb: string): CommandResult<SyncResult> {
  if (result.state !== "synced" || result.refused.length > 0) throw failure(result);
  const { commit, remote, replayed } = result;
  const moved = replayed > 0 ? `, after replaying ${count(replayed, "local commit")}` : "";
  const text = commit
    ? `${verb} ${remote}: ${BRANCH_NAME} is at ${commit.slice(0, 12)}${moved}.`
    : "The ledger is empty.";
  return { data: result, text: () => text };
}

export async function push({ plugin }: CommandCall<unknown>): Promise<CommandResult<SyncResult>> {
  return report(await (await plugin.resolve(ledgerService)).push(), "Pushed to");
}

export async function fetch({ plugin }: CommandCall<unknown>): Promise<CommandResult<SyncResult>> {
  return report(await (await plugin.resolve(ledgerService)).fetch(), "Fetched from");
}
