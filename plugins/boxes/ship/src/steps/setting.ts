import type { Histories } from "chant-host/contracts/history";
import type { StepContext } from "chant-host/contracts/ops";
import { stepFailed } from "chant-host/lexicon-kit";
import type { Plugin, Workspace } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import { onBranch } from "../../../shared/capture.ts";
import type { OnBranch } from "../../../shared/capture.ts";
import { whyIndexIsBusy } from "../../../shared/index-state.ts";
import { shipField } from "../../contract.ts";
import type { Ship } from "../../contract.ts";

export interface Setting extends OnBranch {
  readonly workspace: Workspace;
  readonly ship: Ship;
  /** Keeps the commit that waits at the gate. */
  readonly waitingRef: string;
}

/** The box whose directory the Op runs in, and its checkout. */
export async function settingOf(
  plugin: Plugin,
  histories: Histories,
  { dir }: StepContext,
): Promise<Setting> {
  const workspace = await plugin.workspaces.read({ dir });
  const member = workspace.ownerOf(pathFrom(workspace.root, dir));
  const ship = member && workspace.value(shipField, member);
  if (!ship)
    throw stepFailed(
      "this directory's member declares no box.ship",
      "Add it, or run the Op in the box's directory.",
    );
  const checkout = await onBranch(histories.of(plugin.git.open(dir)));
  if (!checkout)
    throw stepFailed(
      "HEAD is detached, or its branch has no commit yet",
      "Switch to a branch, or make its first commit.",
    );
  const busy = await whyIndexIsBusy(checkout.repository);
  if (busy) throw stepFailed(busy, "Finish or abort it with git, and run the Op again.");
  return { ...checkout, workspace, ship, waitingRef: `refs/chant/ship/${member.name}/${checkout.branch}` };
}
