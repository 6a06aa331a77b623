/** Only the remote can say whether an approval that it has is used. One that never got there is this clone's alone. */
import type { Plugin, Repository } from "chant-host/plugin";
import { defaultRemote, swapRef, tipOf } from "chant-host/plugin-kit/git";
import type { ResolutionLine } from "../contract.ts";
import { claimIdOf } from "./claims.ts";
import { identityOf, resolutionsIn, standingIn, withoutApprovals } from "./decide.ts";
import { readGateLines } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import type { GateRules } from "./rules.ts";

/** A clone may have fetched an approval by any refspec, so the absence of a trace proves nothing. */
const UNSENT = "refs/chant/unsent/";

/** A note made with no remote counts only while there is none, and the reverse. The approval may have been delivered between. */
async function noteOf(repository: Repository, line: ResolutionLine): Promise<string> {
  const place = (await defaultRemote(repository)) === null ? "alone/" : "";
  return UNSENT + place + claimIdOf(line);
}

/** `commit` is the ledger's, with the approval in it. */
export async function noteUnsent(plugin: Plugin, line: ResolutionLine, commit: string): Promise<void> {
  const repository = plugin.git.open();
  await swapRef(repository, await noteOf(repository, line), null, commit);
}

/** One gate's lines, with only the approvals that were made in this clone and have not been delivered since. */
export async function onlyUnsent(
  { plugin, ledger }: GateRules,
  path: string,
  op: string,
  lines: readonly GateLine[],
): Promise<GateLine[]> {
  const repository = plugin.git.open();
  const { records } = await readGateLines(await ledger.read("remote"), path, op);
  const shared = new Set(resolutionsIn(records).map(identityOf));
  for (const line of standingIn(lines)) {
    if ((await tipOf(repository, await noteOf(repository, line))) === null) shared.add(identityOf(line));
  }
  return withoutApprovals(lines, shared);
}
