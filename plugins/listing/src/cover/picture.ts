import { basename, dirname } from "node:path";
import { ChantError, isChantError, workspacesService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";

const MAX_BYTES = 5 * 1024 * 1024;
const SIGNATURE_BYTES = 12;

export interface Format {
  readonly type: string;
  /** The first is the one for a new file. */
  readonly extensions: readonly string[];
  /** How the file starts, in hexadecimal. */
  readonly signature: RegExp;
}

const FORMATS: readonly Format[] = [
  { type: "image/png", extensions: [".png"], signature: /^89504e470d0a1a0a/ },
  { type: "image/jpeg", extensions: [".jpg", ".jpeg"], signature: /^ffd8ff/ },
  { type: "image/webp", extensions: [".webp"], signature: /^52494646.{8}57454250/ },
];

export interface Picture extends Format {
  readonly content: Buffer;
}

export function coverInvalid(message: string, remedy: string): ChantError {
  return new ChantError("listing-cover-invalid", message, { remedy });
}

/** The picture at an absolute path. `shown` is what the user called it. */
export async function readPicture(plugin: Plugin, path: string, shown: string): Promise<Picture> {
  const refuse = (problem: string): never => {
    throw coverInvalid(`the cover ${shown} ${problem}`, "Give a PNG, JPEG or WebP file of at most 5 MiB.");
  };
  const tree = (await plugin.resolve(workspacesService)).treeAt(dirname(path));
  const content = await tree.readBytes(basename(path), { maxBytes: MAX_BYTES }).catch((error: unknown) => {
    if (!isChantError(error)) throw error;
    return refuse(`is refused: ${error.message}`);
  });
  if (!content) return refuse("does not exist");
  const start = content.toString("hex", 0, SIGNATURE_BYTES);
  const format = FORMATS.find(({ signature }) => signature.test(start));
  return format ? { ...format, content } : refuse("is not a PNG, JPEG or WebP picture");
}
