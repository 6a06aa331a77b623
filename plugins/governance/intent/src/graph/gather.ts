import type { Provenance, Trust } from "chant-host/contracts/identity";
import type { Reason, RecordSet } from "chant-host/contracts/records";
import type { Backlog } from "chant-host/contracts/work";
import type { Repository, Workspace } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import { describeCommits, issuesIn, originName } from "../history/commits.ts";
import type { History } from "../history/git.ts";
import { followSquashes } from "../history/squashes.ts";
import { touchesOf } from "../history/touches.ts";
import { NEVER, Windows } from "../history/windows.ts";
import type { Region } from "../region/region.ts";
import type { Services } from "../services.ts";
import { joinCommits } from "./joins.ts";
import { recordNodeId } from "./region-facts.ts";
import type { Bearing, Change, RegionFacts } from "./region-facts.ts";
import { relevantRecords } from "./relevance.ts";
import type { Found } from "./relevance.ts";
import type { Source } from "./sources.ts";

export interface Inquiry extends Services {
  readonly workspace: Workspace;
  readonly repository: Repository;
  /** Null before the first commit. */
  readonly history: History | null;
  readonly region: Region;
  readonly sources: readonly Source[];
  readonly followsSquashes: boolean;
}

/** What keeps a graph from being whole. A failure also fails the command. */
export interface Shortfalls {
  readonly reasons: readonly Reason[];
  readonly failures: readonly Reason[];
}

const UNJUDGED: Provenance = { level: "unattested", commit: null, reason: "no trust policy was applied" };

async function readChanges(
  inquiry: Inquiry,
  trust: Trust | undefined,
): Promise<Shortfalls & { changes: Change[] }> {
  const { workspace, history, region, sources, followsSquashes } = inquiry;
  if (!history) return { changes: [], reasons: [], failures: [] };
  const own = await describeCommits(history, await touchesOf(history, region));
  const { commits, reasons } = followsSquashes
    ? await followSquashes(history, own)
    : { commits: own, reasons: [] };
  const [origin, signatures, { byCommit, failures }] = await Promise.all([
    originName(history),
    trust?.attest(commits.map(({ sha }) => sha)),
    joinCommits(inquiry, workspace.tree, sources, commits),
  ]);
  const changes = commits.map((commit) => {
    const joins = byCommit.get(commit) ?? [];
    const contracts = joins.flatMap(({ entities }) => entities.filter(({ kind }) => kind === "contract"));
    const mentions = [...contracts.map(({ ref }) => ref), ...issuesIn(commit, origin)];
    return {
      id: `commit:${commit.sha}`,
      commit,
      joins,
      mentions,
      signature: signatures?.get(commit.sha) ?? UNJUDGED,
    };
  });
  return { changes, reasons, failures };
}

async function readBacklogs(
  work: Services["work"],
  found: readonly Found[],
): Promise<Map<RecordSet, Backlog | undefined>> {
  const sets = [...new Set(found.map(({ set }) => set))].filter(({ kind }) => kind.role === "work");
  return new Map(await Promise.all(sets.map(async (set) => [set, await work?.assess(set)] as const)));
}

async function readBearings(
  { records, work, workspace, history }: Inquiry,
  trust: Trust | undefined,
  found: readonly Found[],
): Promise<Bearing[]> {
  const windows = history && new Windows(history, records);
  const fromGitRoot = ({ record }: Found): string => joinPath(workspace.displayRoot, record.path);
  const [provenance, backlogs] = await Promise.all([
    trust?.provenance(found.map(fromGitRoot), workspace.at),
    readBacklogs(work, found),
  ]);
  return Promise.all(
    found.map(async (entry) => {
      const { set, record } = entry;
      const window =
        set.kind.role === "work" ? windows?.ofWork(set, record) : windows?.ofDecision(set, record);
      return {
        ...entry,
        id: recordNodeId(set, record.id),
        window: (await window) ?? NEVER,
        assets: await records.assets(set, record),
        provenance: provenance?.get(fromGitRoot(entry)) ?? UNJUDGED,
        readiness: backlogs.get(set)?.readiness(record),
      };
    }),
  );
}

export async function gatherFacts(inquiry: Inquiry): Promise<Shortfalls & { facts: RegionFacts }> {
  const { identity, workspace, repository, region, sources } = inquiry;
  const trust = await identity?.trust({ base: await repository.base(), workspace: null });
  const { changes, ...shortfalls } = await readChanges(inquiry, trust);
  const sets = sources.flatMap(({ set }) => set ?? []);
  const found = relevantRecords({ workspace, region, changes, sets });
  const bearings = await readBearings(inquiry, trust, found);
  const decisions = bearings.filter(({ set }) => set.kind.role === "decision");
  const items = bearings.filter(({ set }) => set.kind.role === "work");
  return { facts: { workspace, region, changes, decisions, items, sets }, ...shortfalls };
}
