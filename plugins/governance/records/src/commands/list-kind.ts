import type { Histories } from "chant-host/contracts/history";
import type { Plugin } from "chant-host/plugin";
import { idInFileName } from "../../../shared/record-fields.ts";
import type {
  Annotations,
  KindDocument,
  ListedRecord,
  ListRecordsInput,
  RecordKind,
  RecordProvenance,
  RecordSet,
  StoredRecord,
} from "../../contract.ts";
import { aspectsOf } from "../kinds/aspects.ts";
import { assetsOf, evidenceWarnings } from "../read/assets.ts";
import { changedSince } from "../read/changed.ts";
import { readRecords, recordFiles } from "../read/load-records.ts";
import { summaryOf } from "../records-root.ts";
import type { RecordsRoot } from "../records-root.ts";
import type { ReviewRules } from "../reviews/quorum.ts";
import { reportReviews } from "../reviews/report.ts";
import type { Trust } from "../reviews/trust.ts";

/** One run of `workspace records`. */
export interface Listing {
  readonly plugin: Plugin;
  readonly histories: Histories;
  readonly input: ListRecordsInput;
  readonly root: RecordsRoot;
  readonly trust: Trust;
  /** What aspects say of a record in the text form. It fills up as kinds are listed. */
  readonly notes: Map<ListedRecord, string[]>;
}

interface Sources {
  readonly set: RecordSet;
  readonly reviewRules: ReviewRules | undefined;
  readonly annotations: readonly Annotations[];
  readonly provenanceOf: (path: string) => RecordProvenance;
}

/** An ADR may say so of itself, with no newer one naming it. */
function isSuperseded(
  { kind }: RecordSet,
  { supersededBy, state }: Pick<StoredRecord, "supersededBy" | "state">,
): boolean {
  return supersededBy !== null || (kind.definition.format === "adr" && state === "superseded");
}

async function selectRecords({ plugin, histories, input }: Listing, set: RecordSet): Promise<StoredRecord[]> {
  const since = input.uncommitted ? "HEAD" : input.since;
  const changed =
    since === undefined ? null : await changedSince(histories.of(plugin.git.open()), set, since);
  return set.records
    .filter(({ id, path }) => input.id === undefined || (id ?? idInFileName(path)) === input.id)
    .filter((record) => !input.current || !isSuperseded(set, record))
    .filter(({ path }) => changed?.has(path) ?? true);
}

/** Git looks the files' history up while they are parsed, unless the options will keep only a few of them. */
async function readListed(
  listing: Listing,
  kind: RecordKind,
): Promise<Pick<Sources, "set" | "provenanceOf"> & { selected: StoredRecord[] }> {
  const { plugin, input, root, trust } = listing;
  const lookUp = (files: readonly { path: string }[]): Promise<Sources["provenanceOf"]> =>
    trust.provenance(
      root.tree,
      files.map(({ path }) => path),
    );
  const isNarrowed = input.id !== undefined || input.since !== undefined || input.uncommitted;
  const [ofAll, set] = await Promise.all([
    isNarrowed ? null : lookUp(recordFiles(kind, root.tree)),
    readRecords(plugin, kind, root.tree),
  ]);
  const selected = await selectRecords(listing, set);
  return { set, selected, provenanceOf: ofAll ?? (await lookUp(selected)) };
}

async function listRecord(
  { root, notes }: Listing,
  sources: Sources,
  record: StoredRecord,
): Promise<ListedRecord> {
  const { set, reviewRules, annotations, provenanceOf } = sources;
  const { id, state, valid, reasons, supersededBy, data, digest } = record;
  const assets = await assetsOf(set, record);
  const annotated = annotations.map((annotation) => annotation.record(record));
  const additions = reviewRules ? [reportReviews(reviewRules, record), ...annotated] : annotated;
  const warnings = [...record.warnings, ...(await evidenceWarnings(set, record, assets))];

  const path = root.shown(record.path);
  const provenance = provenanceOf(record.path);
  const listed = {
    id,
    path,
    state,
    valid,
    reasons,
    supersededBy,
    data,
    provenance,
    assets,
    warnings,
    digest,
  };
  for (const addition of additions) {
    Object.assign(listed, addition.fields);
    warnings.push(...addition.warnings);
  }
  if (annotated.length > 0)
    notes.set(
      listed,
      annotated.map(({ note }) => note),
    );
  return listed;
}

export async function listKind(listing: Listing, kind: RecordKind): Promise<KindDocument> {
  const { plugin, input, root, trust } = listing;
  const { workspace, tree } = root;
  const { reviews, format } = kind.definition;
  const { set, selected, provenanceOf } = await readListed(listing, kind);
  const aspects = await aspectsOf(plugin, kind);
  const annotations = await Promise.all(aspects.map((aspect) => aspect.annotate(set, workspace)));
  const sources = { set, reviewRules: reviews && { reviews, trust, workspace }, annotations, provenanceOf };

  const records: ListedRecord[] = [];
  for (const record of selected) records.push(await listRecord(listing, sources, record));
  const valid = records.filter((record) => record.valid).length;
  const superseded = (input.current ? set.records : records).filter((record) =>
    isSuperseded(set, record),
  ).length;
  return {
    kind: { ...summaryOf(root, kind), format },
    at: tree.commit,
    workspaceRoot: workspace?.displayRoot ?? ".",
    current: input.current ?? false,
    trust: trust.summary,
    records,
    ...Object.assign({}, ...annotations.map(({ document }) => document)),
    summary: { total: records.length, valid, invalid: records.length - valid, superseded },
  };
}
