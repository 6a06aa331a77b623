/** A job has no check run until those that it needs have ended. Until then only the workflow's file knows of it. */
import { isJsonObject } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";
import { parseJson, wildcard } from "chant-host/plugin-kit";
import type { CheckRun } from "../../../contract.ts";
import { readAll } from "../api/listings.ts";
import type { Api } from "../api/listings.ts";
import { get, unlessNotFound } from "../api/request.ts";
import { readAttempts } from "./attempts.ts";
import type { GitHubRun } from "./attempts.ts";
import { WORKFLOW_RUNS } from "./dialect.ts";

interface WorkflowRun {
  readonly id: number;
  readonly path: string;
  readonly status: string | null;
  readonly check_suite_id?: number;
  readonly run_attempt?: number;
  readonly html_url?: string;
}

interface PlannedJob {
  readonly id: string;
  /** Patterns for the names of its check runs. */
  readonly names: readonly string[];
  readonly needs: readonly Json[];
  /** It calls another workflow, whose jobs start one after another too. */
  readonly isCall: boolean;
}

/** Stands for the jobs of a workflow that can't be read. */
const ANY_JOB: PlannedJob = { id: "", names: ["*"], needs: [], isCall: true };

function plannedJob([id, job]: [string, Json | undefined]): PlannedJob {
  const { name = id, strategy, uses, needs = [] } = isJsonObject(job) ? job : {};
  const own = String(name).replaceAll(/\$\{\{.*?\}\}/gs, "*");
  const variants = strategy === undefined ? [own] : [own, `${own} (*)`];
  const isCall = uses !== undefined;
  const called = isCall ? variants.map((variant) => `${variant} / *`) : [];
  return { id, names: [...variants, ...called], needs: [needs].flat(), isCall };
}

async function plannedJobs(api: Api, commit: string, { path }: WorkflowRun): Promise<PlannedJob[]> {
  const file = path
    .replace(/(\.ya?ml)@.*/, "$1")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
  const reply = await unlessNotFound(get(api, `contents/${file}?ref=${commit}`, "contents: read"));
  const entry = reply && parseJson(reply.body);
  const { load } = await import("js-yaml");
  try {
    const { content } = entry as { content: string };
    const { jobs } = load(Buffer.from(content, "base64").toString()) as { jobs: Record<string, Json> };
    return Object.entries(jobs).map(plannedJob);
  } catch {
    return [ANY_JOB];
  }
}

/** A run that two jobs could have made shows neither to have started. */
function notStarted(jobs: readonly PlannedJob[], runs: readonly GitHubRun[]): PlannedJob[] {
  const started = runs.flatMap(({ name }) => {
    const named = jobs.filter(({ names }) => names.includes(name));
    const owners =
      named.length > 0 ? named : jobs.filter(({ names }) => names.some((one) => wildcard(one)(name)));
    return owners.length === 1 ? owners : [];
  });
  const hasEnded = ({ id }: PlannedJob): boolean => started.some(({ needs }) => needs.includes(id));
  return jobs.filter((job) => !hasEnded(job) && (job.isCall || !started.includes(job)));
}

/** A re-run starts its jobs again, so the runs of earlier attempts show nothing. */
async function runsOfAttempt(
  api: Api,
  workflow: WorkflowRun,
  runs: readonly GitHubRun[],
): Promise<GitHubRun[]> {
  const { id, check_suite_id: suite, run_attempt: attempt = 1 } = workflow;
  const own = runs.filter((run) => run.check_suite?.id === suite);
  if (attempt === 1 || own.length === 0) return own;
  const attempts = await readAttempts(api, String(id));
  return own.filter((run) => attempts.get(run.id) === attempt);
}

/** What the commit's unfinished workflows have yet to start, besides `runs`. */
export async function comingJobs(api: Api, commit: string, runs: readonly GitHubRun[]): Promise<CheckRun[]> {
  const all = await unlessNotFound(
    readAll<WorkflowRun>(api, WORKFLOW_RUNS, `actions/runs?head_sha=${commit}`),
  );
  // GitHub's own workflows, such as CodeQL's, have no file.
  const unfinished = (all ?? []).filter(
    ({ status, path }) => status !== "completed" && !path.startsWith("dynamic/"),
  );
  const coming: CheckRun[] = [];
  for (const workflow of unfinished) {
    const { id, html_url: url = null } = workflow;
    const own = await runsOfAttempt(api, workflow, runs);
    const names = notStarted(await plannedJobs(api, commit, workflow), own).flatMap((job) => job.names);
    for (const name of names)
      coming.push({ name, isPattern: true, id, job: `coming ${id}`, conclusion: null, url });
  }
  return coming;
}
