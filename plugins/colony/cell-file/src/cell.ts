import type { Stats } from "node:fs";
import { lstat, open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Cell, CellContext } from "chant-host/contracts/colony";
import type { Validator } from "chant-host/plugin";
import writeFileAtomic from "write-file-atomic";
import { withFile } from "../../shared/base-path.ts";
import { MAX_OUTPUT_BYTES } from "../../shared/capture.ts";
import { toolCell, ToolError } from "../../shared/tool.ts";
import type { ToolResult } from "../../shared/tool.ts";

interface Call {
  readonly op: "read" | "write" | "list" | "stat";
  readonly path: string;
  readonly content?: string;
  readonly mode?: "text" | "base64";
  readonly offset?: number;
  readonly limit?: number;
}

function kindOf(stats: Stats): string {
  if (stats.isDirectory()) return "dir";
  return stats.isSymbolicLink() ? "symlink" : "file";
}

async function read(file: string, { path, mode, offset = 0, limit = Infinity }: Call): Promise<ToolResult> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new ToolError("not_a_file", `${path} is not a file`);
  const size = Math.max(Math.min(stats.size - offset, limit), 0);
  if (size > MAX_OUTPUT_BYTES)
    throw new ToolError(
      "invalid_input",
      `read at most ${MAX_OUTPUT_BYTES} bytes at once, with offset and limit`,
    );
  const handle = await open(file);
  const { buffer, bytesRead: bytes } = await handle
    .read(Buffer.alloc(size), 0, size, offset)
    .finally(() => handle.close());
  const content = buffer.subarray(0, bytes);
  if (mode === "base64") return { text: content.toString("base64"), hop: { bytes, encoding: "base64" } };
  return { text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(content), hop: { bytes } };
}

async function write(file: string, { path, content = "" }: Call): Promise<ToolResult> {
  const before = await stat(file).catch(() => null);
  if (before && !before.isFile()) throw new ToolError("not_a_file", `${path} is not a file`);
  try {
    await writeFileAtomic(file, content);
  } catch (error) {
    throw new ToolError("io_error", `${path} can't be written: ${(error as NodeJS.ErrnoException).code}`);
  }
  return { text: "", hop: { bytes: Buffer.byteLength(content) } };
}

function asJson(value: unknown): ToolResult {
  const text = JSON.stringify(value);
  return { text, hop: { bytes: Buffer.byteLength(text) } };
}

async function list(directory: string): Promise<ToolResult> {
  const describe = async (name: string): Promise<object> => {
    const stats = await lstat(join(directory, name));
    return { name, kind: kindOf(stats), size: stats.size };
  };
  return asJson(await Promise.all((await readdir(directory)).sort().map(describe)));
}

async function describe(file: string): Promise<ToolResult> {
  const stats = await stat(file);
  return asJson({ kind: kindOf(stats), size: stats.size, modified: Math.floor(stats.mtimeMs / 1000) });
}

const OPERATIONS = { read, write, list, stat: describe };

export function fileCell({ params }: CellContext<{ base_path: string }>, validate: Validator): Cell {
  return toolCell<Call>({
    validate,
    operation: ({ op }) => (typeof op === "string" ? op : "file"),
    run: (call) => withFile(params.base_path, call.path, (file) => OPERATIONS[call.op](file, call)),
  });
}
