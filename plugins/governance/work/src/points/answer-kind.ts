import type { RecordKind, Records } from "chant-host/contracts/records";
import { ChantError } from "chant-host/plugin";
import type { Workspace } from "chant-host/plugin";
import { kindsWith } from "../declared-kinds.ts";

export async function answerKind(
  records: Records,
  workspace: Workspace,
  name: string | undefined,
): Promise<RecordKind> {
  const [kind, rival] =
    name === undefined
      ? (await kindsWith(records, workspace, "answers")).map((entry) => entry.kind)
      : [await records.select(workspace, name)];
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
