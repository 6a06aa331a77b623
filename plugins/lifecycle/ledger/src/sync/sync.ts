import type { Repository } from "chant-host/plugin";
import { count, someOf } from "chant-host/plugin-kit";
import { defaultAmong, remoteNames, tipOf } from "chant-host/plugin-kit/git";
import type { RefusedWrite, SyncResult } from "../../contract.ts";
import { BRANCH } from "../branch/tips.ts";
import type { Services } from "../needs.ts";
import { Exchange } from "./exchange.ts";
import type { Failure } from "./exchange.ts";

type Direction = "fetch" | "push";

const MAX_FILES_NAMED = 3;

function describeFailure(remote: string, failure: Failure): string {
  if (failure.state !== "rewritten")
    return `${remote} ${failure.state === "rejected" ? "rejected the ledger" : "is unreachable"} (${failure.reason})`;
  const losses = failure.dropped.map(({ path, lines }) => `${count(lines.length, "line")} of ${path}`);
  return `the ledger on ${remote} has lost ${someOf(losses, MAX_FILES_NAMED)}`;
}

function describeConsequence(direction: Direction, { state }: Failure): string {
  if (direction === "push")
    return ". The facts are stored locally, and `chant ledger push` delivers them later";
  return state === "rewritten" ? ", so this clone does not take it" : ", so the local ledger may be behind";
}

function describeRefused({ message, reason, ref }: RefusedWrite): string {
  return `"${message}" could not be replayed (${reason}), and is kept at ${ref}`;
}

async function withoutRemote(repository: Repository, names: readonly string[]): Promise<SyncResult> {
  const commit = await tipOf(repository, BRANCH);
  const several = `none of the remotes ${names.join(", ")} is called origin, so the ledger stays in this clone`;
  const warning = names.length > 0 ? several : null;
  return { state: "no-remote", remote: null, commit, replayed: 0, refused: [], warning };
}

export default async function sync(
  { plugin, histories }: Services,
  direction: Direction,
): Promise<SyncResult> {
  const repository = histories.of(plugin.git.open());
  const names = await remoteNames(repository);
  const remote = defaultAmong(names);
  if (remote === null) return withoutRemote(repository, names);

  const exchange = new Exchange(plugin, repository, remote);
  const failure = await exchange[direction]();
  const { replayed, refused } = exchange;
  const warnings = refused.map(describeRefused);
  if (failure) warnings.push(describeFailure(remote, failure) + describeConsequence(direction, failure));
  const commit = await tipOf(repository, BRANCH);
  const state = failure?.state ?? "synced";
  return { state, remote, commit, replayed, refused, warning: warnings.join("; ") || null };
}
