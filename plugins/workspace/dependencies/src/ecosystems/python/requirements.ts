import { posix } from "node:path";
import type { Need, PackageManifest } from "../../../contract.ts";

/** What a Python project asks for. Each reader of one of its files adds to it. */
export class Needs {
  readonly needsNames: Need[] = [];
  readonly needsPaths: Need[] = [];

  /** Takes a requirement as pip does: a name with what may follow it, a path, or `name @ file:path`. */
  add(requirement: string, stated: Omit<Need, "target">, pathsFrom: readonly string[] = [""]): void {
    const written = requirement.replace(EDITABLE, "").replace(FROM_A_VARIABLE, "./").trim();
    const name =
      /^[a-z\d][\w.-]*(?=\s*(?:$|[[(<>=!~;@]|--))/i.exec(written)?.[0] ?? /#egg=([\w.-]+)/.exec(written)?.[1];
    if (name !== undefined) this.needsNames.push({ ...stated, target: normalName(name) });
    // What is editable is never a name, even with no slash in it.
    const bare = EDITABLE.test(requirement) ? BARE_PATH.exec(written)?.[0] : undefined;
    const path = LOCAL_PATH.exec(written)?.[1] ?? bare;
    if (path === undefined || path.startsWith("/")) return;
    // From each directory between, `.` and `..` would name projects that are not meant.
    const isDownwards = !/^\.\.?(?:\/|$)/.test(posix.normalize(path));
    const starts = pathsFrom.filter((from, index) => isDownwards || index === 0 || from === "/");
    for (const from of starts) this.needsPaths.push({ ...stated, target: posix.join(from, path) });
  }
}

/** Hatch and PDM have words for the project's directory. */
const LOCAL_PATH =
  /^(?:(?:[^@]*@\s*)?(?:file:(?:\/*\$\{(?:PROJECT_ROOT|PWD)\}\/)?|\{root:uri\}\/)|(?=\.|[\w.-]+\/))([^\s#;["']+)/;
const EDITABLE = /^(?:-e|--editable)[ =]*["']?/;
const BARE_PATH = /^[\w.-]+(?=$|[\s#;["'])/;
const FROM_A_VARIABLE = /^\$\{\w+\}\//;
const INCLUSION = /^(?:-[rc]\s*|--(?:requirement|constraint)[ =]+)(\S+)/;

/** As the packaging specification normalises it. */
export function normalName(name: string): string {
  return name.replaceAll(/[-_.]+/g, "-").toLowerCase();
}

/** The file in the repository that a line takes in, if it does. */
export function inclusionIn(line: string): string | undefined {
  const file = INCLUSION.exec(line)?.[1];
  return file?.includes("://") ? undefined : file;
}

/** Adds the lines of a requirements file, and gives the files that it takes in, as they are written. */
export function addRequirements(needs: Needs, source: PackageManifest, pathsFrom: readonly string[]): Need[] {
  const development = /dev|test|lint|doc/.test(posix.basename(source.path));
  const included: Need[] = [];
  for (const { 0: joined, index: at } of source.text.matchAll(/(?:\\\r?\n|.)+/g)) {
    const line = joined
      .replaceAll(/\\\r?\n/g, "")
      .replace(/(?:^|\s)#.*/, "")
      .trim();
    const file = inclusionIn(line);
    if (file === undefined) needs.add(line, { source, at, development }, pathsFrom);
    else included.push({ target: file, source, at });
  }
  return included;
}
