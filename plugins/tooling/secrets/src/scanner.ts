import type { Plugin } from "chant-host/plugin";
import type { Bytes } from "chant-host/plugin-kit";
import type { Sighting } from "../contract.ts";
import { readExceptions } from "./exceptions.ts";
import { addedShapes } from "./patterns.ts";
import { wholeFileSighting } from "./scan/credential-files.ts";
import { findSecrets } from "./scan/find.ts";

const ARCHIVE_SIGNATURE = /^(?:1f8b08|504b0304)/;

export interface Scanner {
  /** What base does not allow. An editor's copy of an ignored file is secret as a whole. */
  scan(path: string, content: Bytes, isIgnoredCopy?: boolean): Promise<Sighting[]>;
}

/** As in "holds a GitHub token on line 3". */
export function reasonFor({ what, line }: Sighting): string {
  return line === null ? `holds ${what}` : `holds ${what} on line ${line}`;
}

export async function createScanner(plugin: Plugin): Promise<Scanner> {
  const shapes = await addedShapes(plugin);

  async function find(path: string, content: Bytes): Promise<Sighting[]> {
    const found = findSecrets(path, content, shapes);
    if (!ARCHIVE_SIGNATURE.test(content.subarray(0, 4).toString("hex"))) return found;
    const { unpack } = await import("./scan/archives.ts");
    const inside: Sighting[] = [];
    const isWhole = unpack(path, content, (name, piece) => {
      for (const sighting of findSecrets(name, piece, shapes)) inside.push(sighting);
    });
    if (!isWhole) inside.push(wholeFileSighting("an archive that is too large to screen", content));
    return [...inside.map((sighting) => ({ ...sighting, line: null, column: null })), ...found];
  }

  return {
    async scan(path, content, isIgnoredCopy = false) {
      if (content.length === 0) return [];
      const found = isIgnoredCopy
        ? [wholeFileSighting("a copy of a file that git ignores", content)]
        : await find(path, content);
      // Base is read only once something is found, and each time, since a host may outlive a merge.
      if (found.length === 0) return found;
      const { hashes } = await readExceptions(plugin);
      return found.filter(({ sha256 }) => !hashes.has(sha256));
    },
  };
}
