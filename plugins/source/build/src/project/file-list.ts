/**
 * The list of the further files that were built with an output. It lies beside them, so that it reaches every clone that
 * they do. No tool that deploys a folder reads a file of its extension.
 */
import { hash } from "node:crypto";
import { ChantError } from "chant-host/plugin";
import { compareText, withLineEndings } from "chant-host/plugin-kit";
import { BUILT_MARK } from "../../contract.ts";

export interface ListedFile {
  /** From the list's directory. */
  readonly name: string;
  readonly digest: string;
}

const EXTENSION = ".chant-files";
const VERSION = "1";
const HEADING = /^# .* version (\d+)\.\r?$/m;
/** Any other line is passed over, so that both sides of a merge conflict count. */
const ENTRY = /^([\da-f]{64}) {2}(.+)$/gm;

export function listNameFor(output: string): string {
  return `.${output}${EXTENSION}`;
}

export function isListName(name: string): boolean {
  return name.endsWith(EXTENSION);
}

/** Git may have converted the line endings. */
export function digestOfFile(content: string | Buffer): string {
  return hash("sha256", withLineEndings(Buffer.from(content), "\n"));
}

export function parseList(text: string, file: string): ListedFile[] {
  const version = HEADING.exec(text)?.[1] ?? VERSION;
  if (version !== VERSION) {
    throw new ChantError("file-list-newer", `this list of built files is of version ${version}`, {
      location: { file, line: 1, column: 1 },
      remedy: "Upgrade chant-host.",
    });
  }
  return [...text.matchAll(ENTRY)].map(([, digest = "", name = ""]) => ({ name, digest }));
}

export function listText(files: readonly ListedFile[]): string {
  const ordered = files.toSorted((a, b) => compareText(a.name, b.name));
  const lines = ordered.map(({ name, digest }) => `${digest}  ${name}\n`);
  return `# ${BUILT_MARK} Further files, version ${VERSION}.\n${lines.join("")}`;
}
