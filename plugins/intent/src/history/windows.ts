import { posix } from "node:path";
import { groupBy, oncePer } from "@chant-host/lib/collections";
import type { RecordKind, Records, RecordSet, StoredRecord } from "chant-host/contracts/records";
import { git } from "./git.ts";
import type { History } from "./git.ts";
import { changesUnder } from "./touches.ts";
import type { FileVersion } from "./touches.ts";

/** When a record was in force. */
export interface Window {
  /** The commit that approved a decision. */
  readonly decidedIn: string | null;
  holds(sha: string): boolean;
}

interface Version extends Pick<StoredRecord, "approved" | "closed"> {
  readonly sha: string;
}

export const NEVER: Window = { decidedIn: null, holds: () => false };

/** A record's file keeps the id that its name starts with when it is renamed. */
function keyOf(path: string): string {
  return /^[A-Za-z][A-Za-z0-9]*-[0-9]+(?=[-.])/.exec(posix.basename(path))?.[0] ?? path;
}

/** Places a region's commits in records' windows, from one listing of the commit graph and one log for each kind. */
export class Windows {
  readonly #history: History;
  readonly #records: Records;
  readonly #commits: readonly string[];
  readonly #descendants = new Map<string, ReadonlySet<string>>();
  #ancestry: Promise<string[][]> | undefined;
  readonly #filesOf = oncePer((kind: RecordKind) => this.#readFiles(kind));

  constructor(history: History, records: Records, commits: readonly string[]) {
    this.#history = history;
    this.#records = records;
    this.#commits = commits;
  }

  /** A decision's opens when it is approved, or else added, and closes when its successor's opens. */
  async ofDecision(set: RecordSet, record: StoredRecord): Promise<Window> {
    const versions = await this.#versionsOf(set.kind, record);
    const approval = versions.find(({ approved }) => approved);
    const successor = set.get(record.supersededBy ?? "");
    const later = successor ? await this.#versionsOf(set.kind, successor) : [];
    const opened = await this.#since(approval ?? versions[0]);
    const ended = await this.#since(later.find(({ approved }) => approved));
    return { decidedIn: approval?.sha ?? null, holds: (sha) => opened.has(sha) && !ended.has(sha) };
  }

  /** A work item's runs from the commit that adds it to the one that closes it, both included. */
  async ofWork({ kind }: RecordSet, record: StoredRecord): Promise<Window> {
    const versions = await this.#versionsOf(kind, record);
    const end = versions.find(({ closed }) => closed);
    const opened = await this.#since(versions[0]);
    const ended = await this.#since(end);
    return { decidedIn: null, holds: (sha) => opened.has(sha) && (sha === end?.sha || !ended.has(sha)) };
  }

  async #readFiles(kind: RecordKind): Promise<Map<string, FileVersion[]>> {
    const files = (await changesUnder(this.#history, kind.dir)).flatMap((touch) => touch.files).reverse();
    return groupBy(
      files.filter(({ path }) => kind.holds(path)),
      ({ path }) => keyOf(path),
    );
  }

  /** Oldest first. */
  async #versionsOf(kind: RecordKind, { id, path }: StoredRecord): Promise<Version[]> {
    const files = (await this.#filesOf(kind)).get(keyOf(path)) ?? [];
    const versions = files.map(async ({ sha, blob }) => {
      const object = await this.#history.repository.readObject(blob);
      const version = object && (await this.#records.parse(kind, object.content));
      return version?.id === id ? [{ sha, approved: version.approved, closed: version.closed }] : [];
    });
    return (await Promise.all(versions)).flat();
  }

  /** Each commit followed by its parents, oldest first. */
  async #readAncestry(): Promise<string[][]> {
    const list = await git(this.#history, [
      "rev-list",
      "--parents",
      "--topo-order",
      "--reverse",
      this.#history.rev,
      "--",
    ]);
    return list.split("\n").map((line) => line.split(" "));
  }

  /** The region's commits that are a version's own, or descend from it. Dates play no part. */
  async #since(version: Version | undefined): Promise<ReadonlySet<string>> {
    if (!version) return new Set();
    const ancestry = await (this.#ancestry ??= this.#readAncestry());
    const known = this.#descendants.get(version.sha);
    if (known) return known;

    const reached = new Set([version.sha]);
    for (const line of ancestry) if (line.some((sha) => reached.has(sha))) reached.add(line[0] ?? "");
    const descendants = new Set(this.#commits.filter((sha) => reached.has(sha)));
    this.#descendants.set(version.sha, descendants);
    return descendants;
  }
}
