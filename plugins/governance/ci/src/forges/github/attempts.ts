/**
 * A check run does not say whether it repeats an earlier one of its name, or is another job by that name.
 * A re-run stays in its suite, so the question arises only there.
 */
import { groupBy } from "chant-host/plugin-kit";
import { readAll } from "../api/listings.ts";
import type { Api } from "../api/listings.ts";
import { JOBS } from "./dialect.ts";

export interface GitHubRun {
  readonly id: number;
  readonly name: string;
  readonly status: string;
  readonly conclusion?: string | null;
  readonly html_url?: string | null;
  readonly started_at?: string | null;
  readonly completed_at?: string | null;
  readonly check_suite?: { readonly id: number } | null;
  readonly app?: { readonly id?: number; readonly slug?: string } | null;
}

interface Job {
  readonly id: number;
  readonly check_run_url: string;
  readonly run_attempt?: number;
}

/** The number of the attempt that made each check run, by the check run's id. */
type Attempts = ReadonlyMap<number, number | undefined>;

function workflowRunOf({ app, html_url: url }: GitHubRun): string | undefined {
  if (app?.slug !== "github-actions") return undefined;
  return /\/actions\/runs\/(\d+)\/jobs?\/\d+/.exec(url ?? "")?.[1];
}

export async function readAttempts(api: Api, workflowRun: string): Promise<Attempts> {
  const jobs = await readAll<Job>(api, JOBS, `actions/runs/${workflowRun}/jobs?filter=all`);
  return new Map(jobs.map((job) => [Number(job.check_run_url.split("/").at(-1)), job.run_attempt]));
}

/** An attempt with fewer jobs of the name than an earlier one doesn't say which it repeats, so it replaces none. */
function unreplaced(runs: readonly GitHubRun[], attempts: Attempts): GitHubRun[] {
  // A job that is not listed yet can't be shown to replace anything.
  const listed = runs.filter(({ id }) => attempts.get(id) !== undefined);
  const attemptOf = ({ id }: GitHubRun): number => attempts.get(id) ?? Infinity;
  const groups = [...groupBy(listed, attemptOf)];
  const most = Math.max(...groups.map(([, group]) => group.length));
  const whole = groups.filter(([, group]) => group.length === most).map(([attempt]) => attempt);
  return runs.filter((run) => attemptOf(run) >= Math.max(...whole));
}

function couldRepeat(later: GitHubRun, earlier: GitHubRun): boolean {
  const overlaps = Date.parse(later.started_at ?? "") < Date.parse(earlier.completed_at ?? "");
  return earlier.status === "completed" && !overlaps;
}

/** Other apps number no attempts. A new one is taken to begin with a run that starts after the earlier ones have ended. */
function attemptsByTime(oldestFirst: readonly GitHubRun[]): Attempts {
  const attempts = new Map<number, number>();
  let attempt = 0;
  let current: GitHubRun[] = [];
  for (const run of oldestFirst) {
    if (current.every((earlier) => couldRepeat(run, earlier))) {
      attempt += 1;
      current = [];
    }
    current.push(run);
    attempts.set(run.id, attempt);
  }
  return attempts;
}

/** The runs that no re-run has replaced. Attempts cost a request, so they are read only where a verdict rests on them. */
export async function latestRuns(
  api: Api,
  runs: readonly GitHubRun[],
  isJudged: (name: string) => boolean,
): Promise<GitHubRun[]> {
  const oldestFirst = runs.toSorted((a, b) => a.id - b.id);
  const namesakes = groupBy(oldestFirst, (run) =>
    JSON.stringify([run.app?.id, run.check_suite?.id, workflowRunOf(run), run.name]),
  );
  const known = new Map<string, Attempts>();
  const latest: GitHubRun[] = [];
  for (const group of namesakes.values()) {
    const earlier = group.slice(0, -1);
    const doubt = earlier.find(({ name, conclusion }) => conclusion !== "success" && isJudged(name));
    const workflowRun = doubt && workflowRunOf(doubt);
    if (workflowRun === undefined) {
      latest.push(...unreplaced(group, attemptsByTime(group)));
      continue;
    }
    const attempts = known.get(workflowRun) ?? (await readAttempts(api, workflowRun));
    known.set(workflowRun, attempts);
    latest.push(...unreplaced(group, attempts));
  }
  return latest;
}
