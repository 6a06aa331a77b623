import { statSync } from "node:fs";
import type { Repository } from "chant-host/plugin";
import { lfsObjectFile, lfsPointerIn } from "chant-host/plugin-kit/git";
import { bytesOnDisk } from "chant-host/plugin-kit";
import type { Bytes } from "chant-host/plugin-kit";

/** The Git LFS object that a blob points to. Null if it is no pointer, or this clone lacks the object. */
export async function lfsObjectOf(
  repository: Repository,
  blob: Buffer,
): Promise<{ id: string; content: Bytes } | null> {
  const pointer = lfsPointerIn(blob);
  if (!pointer) return null;
  const file = await lfsObjectFile(repository, pointer);
  return file ? { id: pointer.id, content: bytesOnDisk(file, statSync(file).size) } : null;
}
