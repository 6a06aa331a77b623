import { posix } from "node:path";
import { oncePer } from "@chant-host/lib/collections";
import { joinPath } from "@chant-host/lib/paths";
import { textIn } from "@chant-host/lib/record-fields";
import type { RecordKind, Records, RecordSet, StoredRecord } from "chant-host/contracts/records";
import { git } from "./git.ts";
import type { History } from "./git.ts";
import { changesUnder } from "./touches.ts";

/** When a record was in force. */
export interface Window {
  /** The commit that approved a decision. */
  readonly decidedIn: string | null;
  holds(sha: string): boolean;
}

interface Version {
  readonly sha: string;
  readonly state: string | null;
}

export const NEVER: Window = { decidedIn: null, holds: () => false };

function isApproved({ definition: { approval, closedStates } }: RecordKind, { state }: Version): boolean {
  return approval ? (approval[state ?? ""] ?? 0) > 0 : isClosed(closedStates, state);
}

function isClosed(closedStates: readonly string[] | undefined, state: string | null): boolean {
  return closedStates?.includes(state ?? "") ?? false;
}

/** Answers from one walk of the commit graph, and one log for each kind. */
export class Windows {
  readonly #history: History;
  readonly #records: Records;
  readonly #descendants = new Map<string, Set<string>>();
  #parentsFirst: Promise<string[][]> | undefined;
  readonly #changesOf = oncePer((kind: RecordKind) => changesUnder(this.#history, kind.dir));

  constructor(history: History, records: Records) {
    this.#history = history;
    this.#records = records;
  }

  /** A decision's opens when it is approved, or else added, and closes when its successor's opens. */
  async ofDecision(set: RecordSet, record: StoredRecord): Promise<Window> {
    const versions = await this.#versionsOf(set.kind, record);
    const approval = versions.find((version) => isApproved(set.kind, version));
    const successor = set.get(record.supersededBy ?? "");
    const later = successor ? await this.#versionsOf(set.kind, successor) : [];
    const end = later.find((version) => isApproved(set.kind, version));
    const [opened, closed] = await Promise.all([this.#since(approval ?? versions[0]), this.#since(end)]);
    return { decidedIn: approval?.sha ?? null, holds: (sha) => opened.has(sha) && !closed.has(sha) };
  }

  /** A work item's runs from the commit that adds it to the one that closes it, both included. */
  async ofWork({ kind }: RecordSet, record: StoredRecord): Promise<Window> {
    const versions = await this.#versionsOf(kind, record);
    const end = versions.find(({ state }) => isClosed(kind.definition.closedStates, state));
    const [opened, closed] = await Promise.all([this.#since(versions[0]), this.#since(end)]);
    return { decidedIn: null, holds: (sha) => opened.has(sha) && (sha === end?.sha || !closed.has(sha)) };
  }

  /** Oldest first. A file whose name starts with the id may be the record before it was renamed. */
  async #versionsOf(kind: RecordKind, { id, path }: StoredRecord): Promise<Version[]> {
    const { repository, workspace } = this.#history;
    const { idField, stateField } = kind.definition;
    const mayBeIt = (file: string): boolean => file === path || posix.basename(file).startsWith(`${id}-`);
    const changes = (await this.#changesOf(kind)).flatMap(({ sha, paths }) =>
      paths.filter(mayBeIt).map((file) => ({ sha, file })),
    );
    const versions = changes.reverse().map(async ({ sha, file }) => {
      const blob = await repository.readObject(`${sha}:${joinPath(workspace.displayRoot, file)}`);
      const data = blob && this.#records.parse(kind, blob.content);
      return data && (!idField || data[idField] === id) ? [{ sha, state: textIn(data, stateField) }] : [];
    });
    return (await Promise.all(versions)).flat();
  }

  /** A version's commit, and every commit that descends from it. Dates play no part. */
  async #since(version: Version | undefined): Promise<ReadonlySet<string>> {
    if (!version) return new Set();
    this.#parentsFirst ??= git(this.#history, [
      "rev-list",
      "--parents",
      "--topo-order",
      "--reverse",
      this.#history.rev,
      "--",
    ]).then((list) => list.split("\n").map((line) => line.split(" ")));
    const commits = await this.#parentsFirst;
    const known = this.#descendants.get(version.sha);
    if (known) return known;

    const reached = new Set([version.sha]);
    for (const line of commits) if (line.some((sha) => reached.has(sha))) reached.add(line[0] ?? "");
    this.#descendants.set(version.sha, reached);
    return reached;
  }
}
