import { recordsService } from "chant-host/contracts/records";
import type { RecordKind, Records } from "chant-host/contracts/records";
import { inject } from "chant-host/plugin";
import type { CheckContext, Finding, Injected } from "chant-host/plugin";
import { coded } from "chant-host/plugin-kit";
import { kindsWith, unlessUnreadable } from "../declared-kinds.ts";
import { unmetAcceptance } from "./acceptance.ts";

const services = { records: recordsService };

/** The declared kinds and those of `--kind`, each once, if they have criteria. */
async function kindsToCheck(records: Records, { workspace, input }: CheckContext): Promise<RecordKind[]> {
  const names = (input.kind as readonly string[] | undefined) ?? [];
  const named = await Promise.all(names.map((name) => unlessUnreadable(records.select(workspace, name))));
  const declared = (await kindsWith(records, workspace, "work")).map(({ kind }) => kind);
  return [...new Set([...declared, ...named])].filter(
    (kind): kind is RecordKind => !!kind?.definition.work?.acceptance,
  );
}

async function checkAcceptance(
  { records }: Injected<typeof services>,
  context: CheckContext,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const kind of await kindsToCheck(records, context)) {
    for (const item of (await unlessUnreadable(records.read(kind)))?.records ?? []) {
      const message = item.supersededBy === null && unmetAcceptance(kind, item);
      if (!message) continue;
      const location = { file: item.path, line: 1, column: 1 };
      const entry = context.workspace.ownerOf(kind.file) ?? undefined;
      findings.push(coded("work-acceptance-unmet", { message, location, entry, detail: "" }));
    }
  }
  return findings;
}

export default inject(services, checkAcceptance);
