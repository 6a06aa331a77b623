import { ChantError } from "chant-host/plugin";
import type { Awaitable, CommandCall, CommandResult, JsonEdit, Workspace } from "chant-host/plugin";
import { failingWith } from "chant-host/plugin-kit";
import { editReviewHook } from "../../contract.ts";
import type { Members, MemberWriteDocument, MemberWriteInput } from "../../contract.ts";

export interface EntryEdit {
  readonly action: MemberWriteDocument["action"];
  readonly plan: (workspace: Workspace) => Awaitable<JsonEdit[]>;
  /** Sees the declaration that a change would leave, and throws to refuse it. */
  readonly review?: (after: Workspace) => Promise<void>;
}

/** What `member add` and `member remove` share: the guarded edit, and the document that reports it. */
export async function editEntry(
  members: Members,
  { plugin, input }: CommandCall<MemberWriteInput>,
  { action, plan, review }: EntryEdit,
): Promise<CommandResult<MemberWriteDocument>> {
  const { name, by, dryRun = false } = input;
  const { declarationEditor: editor } = plugin;

  async function verify(before: Workspace, after: Workspace): Promise<void> {
    await members.groups(after).catch(({ code, message, remedy }: ChantError) => {
      throw new ChantError(
        "write-input-invalid",
        `the edit would leave the declaration with ${code}: ${message}`,
        { remedy: remedy ?? undefined },
      );
    });
    if (after.document.text !== before.document.text) await review?.(after);
    await plugin.call(editReviewHook, { before, after }, { workspace: after });
  }

  return failingWith({ action, name }, async () => {
    const request = { action: `member ${action}`, by, dryRun, verify };
    const { before, after, declaration, paths } = await editor.edit({
      ...request,
      plan: async (current) => ({ edits: await plan(current) }),
    });
    const entries = { previous: before.entry(name)?.raw ?? null, entry: after.entry(name)?.raw ?? null };
    return { data: { action, name, declaration, paths, changed: paths.length > 0, dryRun, ...entries } };
  });
}
