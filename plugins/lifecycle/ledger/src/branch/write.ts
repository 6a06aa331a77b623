import { ChantError } from "chant-host/plugin";
import type { LedgerChange, Repository } from "chant-host/plugin";
import { sortedJson } from "chant-host/plugin-kit";
import { LOST, tipOf, untilWon } from "chant-host/plugin-kit/git";
import { ledgerWrittenEvent } from "../../contract.ts";
import type { LedgerSnapshot, LedgerWriteRequest } from "../../contract.ts";
import type { Services } from "../needs.ts";
import { requirePath } from "../paths.ts";
import { locate } from "../places.ts";
import { guard } from "./guard.ts";
import { commitToBranch } from "./import.ts";
import { appendLines, holdsLines, MAX_RECORD_DEPTH, parseRecord } from "./lines.ts";
import { formatMessage } from "./message.ts";
import { openSnapshot } from "./snapshot.ts";
import { BRANCH, newestTip } from "./tips.ts";

const turns = new WeakMap<Repository, Promise<unknown>>();

/** Writers in one process take turns, so that only other processes are raced. */
function inTurn<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  const result = (turns.get(repository) ?? Promise.resolve()).then(work);
  turns.set(
    repository,
    result.catch(() => undefined),
  );
  return result;
}

function completed(change: LedgerChange): LedgerChange {
  requirePath(change.path);
  if (change.mode === "put" && holdsLines(change.path)) {
    throw new ChantError("ledger-path-invalid", `${change.path} holds lines, which are never replaced`, {
      remedy: "Append to it, or keep the document in a .json file.",
    });
  }
  return change.mode === "append" ? { ...change, record: { version: 1, ...change.record } } : change;
}

function serialise({ path, mode, record, text: given }: LedgerChange): Buffer {
  if (mode === "put" && given !== undefined) return Buffer.from(given);
  const text = sortedJson(record);
  if (parseRecord(text)) return Buffer.from(text);
  const message = `a record for ${path} is over 16 MiB, or nests more than ${MAX_RECORD_DEPTH} deep`;
  throw new ChantError("ledger-malformed", message, { remedy: "Store a digest of large data instead." });
}

/** Git would replace a file with a directory of the same name, and lose its facts. */
async function refuseFileAsDirectory(
  snapshot: LedgerSnapshot,
  path: string,
  planned: readonly string[],
): Promise<void> {
  const segments = path.split("/");
  const checks = segments.slice(0, -1).map(async (name, depth) => {
    const dir = segments.slice(0, depth + 1).join("/");
    const siblings = await snapshot.list(segments.slice(0, depth).join("/"));
    if (!planned.includes(dir) && !siblings.some((entry) => entry.name === name && entry.type === "file"))
      return;
    throw new ChantError("ledger-path-invalid", `${dir} on the ledger is a file, so it can't hold ${path}`, {
      remedy: "Choose another name.",
    });
  });
  await Promise.all(checks);
}

async function filesAfter(
  snapshot: LedgerSnapshot,
  changes: readonly LedgerChange[],
): Promise<Map<string, Buffer | null>> {
  const paths = [...new Set(changes.map(({ path }) => path))];
  const read = async (path: string): Promise<[string, Buffer | null]> => {
    const [bytes] = await Promise.all([snapshot.bytes(path), refuseFileAsDirectory(snapshot, path, paths)]);
    return [path, bytes];
  };
  const files = new Map(await Promise.all(paths.map(read)));
  for (const change of changes) {
    const { path, mode } = change;
    const text = serialise(change);
    files.set(path, mode === "put" ? text : appendLines(path, files.get(path) ?? null, text));
  }
  return files;
}

export default async function write(services: Services, request: LedgerWriteRequest): Promise<string | null> {
  const { plugin, histories } = services;
  const repository = histories.of(plugin.git.open());
  // The caller's paths came from the declaration, so they can't be trusted while it is unreadable.
  await locate(services);
  const governed = await plugin.governed();
  const { message, by = null } = request;

  const attempt = async (): Promise<{ commit: string; changes: LedgerChange[] } | null | typeof LOST> => {
    const snapshot = openSnapshot(
      repository,
      (await tipOf(repository, BRANCH)) ?? (await newestTip(repository)),
    );
    const planned = typeof request.changes === "function" ? await request.changes(snapshot) : request.changes;
    if (planned.length === 0) return null;
    const changes = await guard(governed, { message, by, changes: planned.map(completed), replayed: false });
    const files = await filesAfter(snapshot, changes);
    const commit = await commitToBranch(repository, snapshot.commit, {
      message: formatMessage(message, by),
      files,
    });
    return commit === null ? LOST : { commit, changes };
  };

  const written = await inTurn(repository, () => untilWon(attempt));
  if (written) await governed.emit(ledgerWrittenEvent, { ...written, message, by });
  return written?.commit ?? null;
}
