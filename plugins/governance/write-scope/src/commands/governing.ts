import type { Plugin, Workspace } from "chant-host/plugin";
import { governingWorkspace } from "../../../shared/governing.ts";
import type { AgentDocument, Judge, WriteScope } from "../../contract.ts";

export interface Governing {
  readonly workspace: Workspace;
  readonly judge: Judge;
  /** The `workspace` of a command's document. */
  readonly summary: AgentDocument["workspace"];
}

/** The declaration that binds a governed command, and its judge. */
export async function governing(plugin: Plugin, writeScope: WriteScope): Promise<Governing> {
  const { rules } = await plugin.governed();
  const workspace = governingWorkspace(rules);
  const judge = await writeScope.judge(rules);
  return {
    workspace,
    judge,
    summary: { name: workspace.name, root: workspace.displayRoot, scopeFrom: rules.source },
  };
}
