import { generatedPaths } from "@chant-host/lib/generated-paths";
import { generatedField } from "chant-host/contracts/generated";
import { isChantError, workspacesService } from "chant-host/plugin";
import type { Plugin, Tree, Workspace } from "chant-host/plugin";
import { changesField } from "../../contract.ts";
import type { ChangesInput, Coverage } from "../../contract.ts";
import { within } from "../git/diff.ts";
import type { Subject } from "../subject.ts";
import { classify } from "./classify.ts";
import type { Landscape } from "./classify.ts";
import { coverageFindings, summaryOf } from "./findings.ts";
import { readHeadRecords } from "./records.ts";

/** Null if the head has no declaration there that can be read, which `check --base` reports. */
async function workspaceAt(plugin: Plugin, dir: string, at: string): Promise<Workspace | null> {
  try {
    const workspace = await (await plugin.resolve(workspacesService)).find({ dir, at });
    return workspace?.root === dir ? workspace : null;
  } catch (error) {
    if (isChantError(error)) return null;
    throw error;
  }
}

/** Base's members, and those that the range adds, so that a record can cover a member in the change that adds it. */
function ownership(base: Workspace, head: Workspace | null): Landscape["memberOf"] {
  return (path) => {
    const newcomer = head?.ownerOf(path);
    return (newcomer && !base.member(newcomer.name) ? newcomer : base.ownerOf(path))?.name ?? null;
  };
}

/** Says which record covers each changed path. The settings and kinds are base's, and the records the head's. */
export async function judgeCoverage(
  plugin: Plugin,
  workspace: Workspace,
  { repository, range, diff }: Subject,
  input: ChangesInput,
): Promise<Coverage> {
  const headTree = async (): Promise<Tree> =>
    (await repository.tree(range.head)).subtree(workspace.displayRoot);
  const records = await readHeadRecords(plugin, {
    workspace,
    kindFiles: input.kind,
    work: input.work,
    headTree,
  });
  const differences = within(await diff, workspace.displayRoot);
  const redeclares = differences.some(({ path }) => path === workspace.file);
  const head = redeclares ? await workspaceAt(plugin, workspace.root, range.head) : null;

  const { severity: declared = "warn", ignore = [] } = workspace.value(changesField) ?? {};
  const severity = input.severity ?? declared;
  const generated = generatedPaths(head ?? workspace, generatedField);
  const paths = classify(differences, { records, ignore, generated, memberOf: ownership(workspace, head) });
  const [item] = records.inHand ?? [];
  return {
    severity,
    ignore,
    work: item ? { record: item.record, state: item.state } : null,
    kinds: records.kinds.map(({ file, name, role }) => ({ file, name, role })),
    paths,
    findings: coverageFindings(paths, severity, records.triage),
    summary: summaryOf(paths),
  };
}
