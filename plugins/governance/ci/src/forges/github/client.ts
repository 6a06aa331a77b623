import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { CheckRun, ForgeClient, ForgeContext } from "../../../contract.ts";
import { openApi, readAll, readPage } from "../api/listings.ts";
import type { Api } from "../api/listings.ts";
import { unlessNotFound } from "../api/request.ts";
import type { Options } from "../api/request.ts";
import { latestRuns } from "./attempts.ts";
import type { GitHubRun } from "./attempts.ts";
import { comingJobs } from "./coming-jobs.ts";
import { GITHUB, githubEnvironment, RUNS, STATUSES, SUITES } from "./dialect.ts";

/** GitHub lists the runs of only so many of a commit's suites, the newest, and does not say that it left any out. */
const MAX_SUITES = 1000;
/** Suites with no runs use up that number too, so they are counted well before the runs reach it. */
const MANY_SUITES = 100;

interface Status {
  readonly id: number;
  readonly context: string;
  readonly state: string;
  readonly target_url?: string | null;
}

async function requireEverySuite(api: Api, commit: string, runs: readonly GitHubRun[]): Promise<void> {
  if (new Set(runs.map((run) => run.check_suite?.id)).size < MANY_SUITES) return;
  const { total } = await readPage(api, SUITES, `commits/${commit}/check-suites?per_page=1`);
  if (Number(total) <= MAX_SUITES) return;
  throw new ChantError("ci-forge-failed", `there are more than ${MAX_SUITES} check suites`, {
    remedy: "GitHub leaves out the runs of the oldest. Narrow the window so that it leaves the commit out.",
  });
}

function runOf({ id, name, status, conclusion, html_url: url = null }: GitHubRun): CheckRun {
  const ending = status === "completed" ? (conclusion ?? "unknown") : null;
  return { name, id, job: String(id), conclusion: ending, url };
}

/** A status never replaces a check run of its name. */
function runOfStatus({ id, context, state, target_url: url = null }: Status): CheckRun {
  return { name: context, id, job: "status", conclusion: state === "pending" ? null : state, url };
}

/** A token that may not read them gets 403. With the commit's runs just read, 404 can only mean that there are none. */
async function statusesOf(api: Api, commit: string): Promise<Status[]> {
  return (await unlessNotFound(readAll<Status>(api, STATUSES, `commits/${commit}/status`))) ?? [];
}

export function connectToGitHub(plugin: Plugin<Options>, context: ForgeContext): ForgeClient {
  const api = openApi(GITHUB, plugin, context, githubEnvironment(plugin.env));
  return {
    async checkRuns(commit, isJudged = () => true, suffice = () => false) {
      const runs = await readAll<GitHubRun>(api, RUNS, `commits/${commit}/check-runs?filter=all`);
      await requireEverySuite(api, commit, runs);
      const latest = (await latestRuns(api, runs, isJudged)).map(runOf);
      if (suffice(latest)) return latest;
      const reported = [...latest, ...(await statusesOf(api, commit)).map(runOfStatus)];
      return suffice(reported) ? reported : [...reported, ...(await comingJobs(api, commit, runs))];
    },
  };
}
