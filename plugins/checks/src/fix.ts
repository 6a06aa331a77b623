import { ChantError, declarationEditorService } from "chant-host/plugin";
import type { JsonEdit, Plugin, Workspace } from "chant-host/plugin";
import type { JudgedFinding } from "./judge.ts";

function overlaps(a: JsonEdit, b: JsonEdit): boolean {
  const isAppend = a.pointer === b.pointer && a.pointer.endsWith("/-");
  return (
    !isAppend && (`${a.pointer}/`.startsWith(`${b.pointer}/`) || `${b.pointer}/`.startsWith(`${a.pointer}/`))
  );
}

/** Removals go last and from the back, so that no edit shifts the index in another's pointer. */
function inSafeOrder(edits: readonly JsonEdit[]): JsonEdit[] {
  const removals = edits.filter(({ op }) => op === "remove");
  removals.sort((a, b) => b.pointer.localeCompare(a.pointer, "en", { numeric: true }));
  return [...edits.filter(({ op }) => op === "set"), ...removals];
}

/** Applies the offered edits as one governed write, and says how many findings that mended. Of two that overlap, the first wins. */
export async function applyFixes(
  plugin: Plugin,
  workspace: Workspace,
  findings: readonly JudgedFinding[],
): Promise<number> {
  const edits: JsonEdit[] = [];
  let mended = 0;
  for (const { finding, reason } of findings) {
    const { fix = [] } = finding;
    if (
      reason !== undefined ||
      fix.length === 0 ||
      fix.some((edit) => edits.some((other) => overlaps(edit, other)))
    )
      continue;
    edits.push(...fix);
    mended += 1;
  }
  if (mended === 0) return 0;

  const editor = await (await plugin.governed()).resolve(declarationEditorService);
  await editor.edit({
    action: "check --fix",
    plan(current) {
      if (current.document.text === workspace.document.text) return { edits: inSafeOrder(edits) };
      throw new ChantError("write-conflict", "the declaration changed while it was being checked", {
        remedy: "Run the command again.",
      });
    },
  });
  return mended;
}
