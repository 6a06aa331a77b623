import { groupBy } from "@chant-host/lib/collections";
import { holdsAtOrAbove } from "@chant-host/lib/path-glob";
import { isWithin } from "@chant-host/lib/paths";
import type { StoredRecord } from "chant-host/contracts/records";
import type { RecordClaim, RecordMention } from "../../contract.ts";

export interface NamedRecord extends RecordMention {
  readonly stored: StoredRecord;
}

export interface Claim {
  readonly by: NamedRecord;
  readonly claim: RecordClaim;
}

const NONE: readonly never[] = [];

/** Records by the entries they list, so that a path costs its depth however many records there are. */
export class ClaimIndex {
  readonly #byEntry: ReadonlyMap<string, readonly Claim[]>;
  readonly #pathPrefix: string;

  constructor(records: readonly NamedRecord[], list: "constrains" | "outOfScope") {
    const claims = records.flatMap((by) =>
      by.stored[list].map((entry): Claim => ({ by, claim: { record: by.record, state: by.state, entry } })),
    );
    this.#byEntry = groupBy(claims, ({ claim }) => claim.entry);
    this.#pathPrefix = list === "constrains" ? "path:" : "";
  }

  /** Each record that names the path, a directory above it or its member, by its closest entry. */
  on(path: string, member: string | null = null): readonly Claim[] {
    if (this.#byEntry.size === 0) return NONE;
    const found = new Map<NamedRecord, Claim>();
    const collect = (entry: string): boolean => {
      for (const claim of this.#byEntry.get(entry) ?? NONE) {
        if (!found.has(claim.by)) found.set(claim.by, claim);
      }
      return false;
    };
    holdsAtOrAbove(path, (above) => collect(this.#pathPrefix + above));
    if (member !== null) collect(`member:${member}`);
    return [...found.values()];
  }
}

/** A record does not cover what it puts out of its own scope. */
export function disowns({ stored }: NamedRecord, path: string): boolean {
  return stored.outOfScope.some((dir) => isWithin(path, dir));
}
