import { createHash } from "node:crypto";
import { join } from "node:path";
import { ChantError, isChantError } from "chant-host/plugin";
import type {
  DeclarationEdit,
  DeclarationEditor,
  EditedDeclaration,
  Workspace,
  WorkspacePlace,
  Writer,
} from "chant-host/plugin";
import { editJson } from "../json/edit.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { pathFrom } from "../tree/paths.ts";
import { loadWorkspace } from "./load.ts";
import { declarationMissing, locateDeclaration } from "./locate.ts";

async function loadEdited(runtime: Runtime, place: WorkspacePlace, text: string): Promise<Workspace> {
  try {
    return await loadWorkspace(runtime, place, text);
  } catch (error) {
    if (!isChantError(error) || error.code.startsWith("plugin-")) throw error;
    // The error's position is in text that was never written, so it would mislead.
    const message = `the edit would make the declaration unreadable (${error.code}): ${error.message}`;
    throw new ChantError("write-input-invalid", message, {
      remedy: error.remedy?.replace(" at that position", " in the input"),
    });
  }
}

export function createDeclarationEditor(runtime: Runtime, writer: Writer): DeclarationEditor {
  async function editLocked(
    place: WorkspacePlace,
    path: string,
    request: DeclarationEdit,
  ): Promise<EditedDeclaration> {
    // Read as bytes, so that a byte order mark survives.
    const expected = await place.tree.readBytes(place.file);
    const before = await loadWorkspace(runtime, place);
    const { edits, files = [] } = await request.plan(before);
    const content = editJson(String(expected), edits);
    const after = await loadEdited(runtime, place, content);
    await request.verify?.(before, after);

    const { action, by, dryRun } = request;
    const changes = await writer.apply({
      action,
      by,
      dryRun,
      files: [...files, { path, content, expected }],
    });
    const fromGitRoot = (file: string): string => pathFrom(place.repositoryTree.root, file);
    const declaration = {
      path: fromGitRoot(path),
      sha256: createHash("sha256").update(content).digest("hex"),
    };
    return { before, after, declaration, paths: changes.map((change) => fromGitRoot(change.path)) };
  }

  async function edit(request: DeclarationEdit): Promise<EditedDeclaration> {
    const place = locateDeclaration(runtime.setting.startDir);
    if (!place) throw declarationMissing(runtime.setting.startDir);
    const path = join(place.tree.root, place.file);
    return writer.withLock(path, () => editLocked(place, path, request));
  }
  return { edit };
}
