import type { Repository } from "chant-host/plugin";
import { parseTrailers, TRAILERS_FORMAT, trailerValues } from "chant-host/plugin-kit/git";
import type { Trailers } from "chant-host/plugin-kit/git";
import { SESSION_TRAILER } from "../../shared/attribution.ts";
import type { Applied, PublishedRecord, PublishRequest } from "../contract.ts";

const COMMIT_ID = /^[0-9a-f]{40,64}$/;
const STARTS_WITH_A_DATE = /^\d{4}-\d\d-\d\d/;

export interface Commit {
  readonly trailers: Trailers;
}

/** Null unless the id is a commit's own. Git would also take a tag's. */
export async function readCommit(repository: Repository, id: string): Promise<Commit | null> {
  const args = ["log", "-1", "--no-show-signature", `--format=%H%n${TRAILERS_FORMAT}`, id, "--"];
  const { exitCode, stdout } = await repository.attempt(args);
  const output = String(stdout);
  return exitCode === 0 && output.startsWith(`${id}\n`) ? { trailers: parseTrailers(output) } : null;
}

export function appliedIn(commit: Commit): Applied {
  const first = (key: string): string => trailerValues(commit, key)[0] ?? "";
  return {
    by: first("Chant-Applied-By"),
    at: first("Chant-Applied-At"),
    commit: first("Chant-Applied-Commit"),
  };
}

function* missingForItem(commit: Commit, { item, by }: PublishRequest): Generator<string> {
  const ids = trailerValues(commit, "Chant-Record").map((record) => /^[^:]+:(.*)$/.exec(record)?.[1]);
  const applied = appliedIn(commit);
  if (!ids.some((id) => id === item)) yield `Chant-Record: <kind>:${item}`;
  if (applied.by !== by) yield `Chant-Applied-By: ${by}`;
  if (!STARTS_WITH_A_DATE.test(applied.at) || Number.isNaN(Date.parse(applied.at)))
    yield "Chant-Applied-At: <ISO 8601 time>";
  if (!COMMIT_ID.test(applied.commit)) yield "Chant-Applied-Commit: <full commit id>";
}

/** Without it, what an agent publishes would be judged as a person's. */
export function missingSession(commit: Commit, session: string | null): string[] {
  const isBound = session === null || trailerValues(commit, SESSION_TRAILER).includes(session);
  return isBound ? [] : [`${SESSION_TRAILER}: ${session}`];
}

/** The trailers that the commit should carry for this publish, and does not. */
export function missingTrailers(
  commit: Commit,
  request: PublishRequest,
  records: readonly PublishedRecord[],
): string[] {
  if (request.action === "item") return [...missingForItem(commit, request)];
  const carried = new Set(trailerValues(commit, "Chant-Record"));
  return records
    .map(({ kind, id }) => `${kind}:${id}`)
    .filter((record) => !carried.has(record))
    .map((record) => `Chant-Record: ${record}`);
}
