import { historyService } from "chant-host/contracts/history";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import type {
  AllKindsDocument,
  DeclaredKindDocument,
  KindDocument,
  KindEntry,
  ListRecordsInput,
  Reason,
  Spec,
} from "../../contract.ts";
import { reasonOf } from "../errors.ts";
import { kindsOfHome, kindsOfWorkspace } from "../kinds/choices.ts";
import { selectKind } from "../kinds/select.ts";
import { declaredAs, specRecord } from "../read/spec.ts";
import { findRecordsRoot } from "../records-root.ts";
import { openTrust } from "../reviews/trust.ts";
import { listKind } from "./list-kind.ts";
import type { Listing } from "./list-kind.ts";
import { listText } from "./list-text.ts";

const services = { histories: historyService };

const EXIT_UNATTESTED = 2;

async function listDeclared(listing: Listing, entry: KindEntry): Promise<DeclaredKindDocument> {
  const declared = declaredAs(entry);
  if (!entry.kind) return { declared, error: entry.reason as Reason };
  try {
    return { declared, ...(await listKind(listing, entry.kind)) };
  } catch (error) {
    return { declared, error: reasonOf(error) };
  }
}

function specOf(documents: readonly DeclaredKindDocument[]): Spec {
  const records = documents.flatMap((document) =>
    "records" in document ? document.records.map((record) => specRecord(document.kind.name, record)) : [],
  );
  return { kinds: documents.map(({ declared }) => declared), records };
}

async function listAll(listing: Listing): Promise<AllKindsDocument> {
  const { plugin, root, input } = listing;
  // Reading again is how a missing declaration gets its usual error.
  const workspace = root.workspace ?? (await plugin.workspaces.read({ at: input.at }));
  const entries = await kindsOfWorkspace(plugin, workspace).declared();
  const kinds: DeclaredKindDocument[] = [];
  for (const entry of entries) kinds.push(await listDeclared(listing, entry));
  if (!input.current) return { kinds };
  return { kinds, spec: specOf(kinds.filter((_document, index) => entries[index]?.kind?.definition.spec)) };
}

async function list(
  { histories }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<ListRecordsInput>,
): Promise<CommandResult<KindDocument | AllKindsDocument>> {
  terminal.progress("Reading records");
  const [root, trust] = await Promise.all([findRecordsRoot(plugin, input.at), openTrust(plugin, input.base)]);
  const listing: Listing = { plugin, histories, input, root, trust, notes: new Map() };
  const one =
    input.kind && (await listKind(listing, await selectKind(kindsOfHome(plugin, root), input.kind)));
  const data = one || (await listAll(listing));
  const documents = one ? [one] : (data as AllKindsDocument).kinds;

  const records = documents.flatMap((document) => ("records" in document ? document.records : []));
  const unattested = input.require ? records.filter(({ provenance }) => provenance.level !== "attested") : [];
  const [first] = unattested;
  if (first)
    terminal.note(
      `${count(unattested.length, "record")} not attested, such as ${first.path}: ${first.provenance.reason}`,
    );

  const text: CommandResult<object>["text"] = (style) => listText(documents, listing.notes, style);
  if (documents.some((document) => !("records" in document))) return { data, text, exitCode: 1 };
  return { data, text, exitCode: first ? EXIT_UNATTESTED : 0 };
}

export default inject(services, list);
