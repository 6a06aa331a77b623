import { ledgerService } from "chant-host/contracts/ledger";
import type { Ledger } from "chant-host/contracts/ledger";
import { membersService } from "chant-host/contracts/members";
import { schemaService } from "chant-host/contracts/schema";
import { ChantError, inject, optional } from "chant-host/plugin";
import type { CommandHandler, Member, Workspace } from "chant-host/plugin";
import type { MoveDocument, WriteInput } from "../../contract.ts";
import { renameEdits } from "../declaration/edits.ts";
import { editMember } from "../declaration/write.ts";
import { filesWith, sentenceAbout } from "../remaining.ts";
import { moveText } from "./move-text.ts";

type RenameInput = WriteInput & { member: string; name: string; leaveHistory?: boolean };

/** The ledger files a member's facts by its name, so under another it would seem never to have been released. */
async function refuseIfInLedger(ledger: Ledger | null, workspace: Workspace, member: Member): Promise<void> {
  if (!ledger || workspace.repositoryRoot === null) return;
  const prefixOf = await ledger.prefixes(workspace);
  const prefix = prefixOf(member);
  if (prefix === prefixOf(null)) return;
  const snapshot = await ledger.read();
  if ((await snapshot.list(prefix)).length === 0) return;
  throw new ChantError("member-name-frozen", `the ledger has facts of "${member.name}" under that name`, {
    location: workspace.document.locate(`${member.pointer}/name`),
    remedy: "Keep the name, or add --leave-history to start again with no releases, runs or approvals.",
  });
}

const rename: CommandHandler<RenameInput, MoveDocument> = inject(
  { members: membersService, schemas: schemaService, ledger: optional(ledgerService) },
  async ({ members, schemas, ledger }, call) => {
    const { member: from, name: to, dryRun = false } = call.input;
    const { after, paths } = await editMember({ members, schemas }, call, {
      action: "member rename",
      async plan(workspace, member) {
        if (workspace.entry(to))
          throw new ChantError("member-exists", `the declaration has an entry called "${to}"`, {
            remedy: "Choose another name.",
          });
        if (!call.input.leaveHistory) await refuseIfInLedger(ledger, workspace, member);
        const edits = renameEdits(workspace, await schemas.mentions(workspace), { from, to });
        return { edits: [{ op: "set", pointer: `${member.pointer}/name`, value: to }, ...edits] };
      },
    });
    // A record may be sealed, so only its own commands change one.
    const records = await filesWith(call.plugin, after, `member:${from}`);
    const data = {
      from,
      to,
      dryRun,
      paths,
      remaining: sentenceAbout(records, `These still say member:${from}`),
    };
    return { data, text: (style) => moveText(data, "Rename", style) };
  },
);

export default rename;
