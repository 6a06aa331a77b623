import { joinPath } from "@chant-host/lib/paths";
import { ledgerService } from "chant-host/contracts/ledger";
import { recordsService } from "chant-host/contracts/records";
import type { RecordKind } from "chant-host/contracts/records";
import { ChantError } from "chant-host/plugin";
import type { Plugin, Workspace } from "chant-host/plugin";
import { kindsWith } from "../declared-kinds.ts";

export async function answerKind(
  plugin: Plugin,
  workspace: Workspace,
  name: string | undefined,
): Promise<RecordKind> {
  const [kind, rival] =
    name === undefined
      ? (await kindsWith(plugin, workspace, "answers")).map((entry) => entry.kind)
      : [await (await plugin.resolve(recordsService)).select(workspace, name)];
  if (rival)
    throw new ChantError("write-usage-invalid", "several declared kinds hold answers", {
      remedy: "Give --kind.",
    });
  if (kind?.definition.answers) return kind;
  const message =
    name === undefined ? "no declared kind has an answers block" : `${name} has no answers block`;
  throw new ChantError("points-undeclared", message, {
    remedy: "`chant workspace records init answer` adds an answer kind.",
  });
}

/** Such a copy outranks the working tree's, so an answer written here would be seen by nobody. */
export async function refuseIfOnLedger(
  plugin: Plugin,
  workspace: Workspace,
  kind: RecordKind,
  id: string,
): Promise<void> {
  const ledger = workspace.repositoryRoot === null ? null : await plugin.optional(ledgerService);
  if (!ledger) return;
  const dir = `${(await ledger.prefixes(workspace))(workspace.ownerOf(kind.file))}_answers/${kind.name}`;
  const name = `${id}.md`;
  if (!(await (await ledger.read()).list(dir)).some((entry) => entry.name === name)) return;
  throw new ChantError(
    "write-usage-invalid",
    `${id} is kept on the ledger branch, as ${joinPath(dir, name)}`,
    {
      remedy: "Only questions in the working tree are written here. Answer it with the tool that asked it.",
    },
  );
}
