/** GitHub's lists of check runs, check suites, jobs and statuses on loopback, with the defaults and caps of its REST reference. */
import { serve, TOKEN } from "./serve.ts";

const ACTIONS = { id: 15368, slug: "github-actions" };
const MAX_SUITES = 1000;
const COMBINED_STATUS = /^\/repos\/acme\/shop\/commits\/(\w+)\/status(?:$|\?)/;
const WORKFLOWS = /^\/repos\/acme\/shop\/(actions\/runs\?|contents\/)/;

const minute = (number) => new Date(Date.UTC(2031, 0, 1, 0, number)).toISOString();

/** A job of Actions, unless `app` is given. Its workflow run has the suite's number. By default no two overlap. */
export function run(id, name, conclusion = "success", options = {}) {
  const { suite = 1, attempt = 1, app = ACTIONS, from = id * 2, to = from + 1 } = options;
  const page = app === ACTIONS ? `actions/runs/${suite}/job/${id}` : `runs/${id}`;
  return {
    id,
    name,
    conclusion,
    status: conclusion ? "completed" : "in_progress",
    html_url: `https://github.example/acme/shop/${page}`,
    started_at: minute(from),
    completed_at: conclusion ? minute(to) : null,
    check_suite: { id: suite },
    app,
    attempt,
  };
}

const suitesOf = (runs) => [...new Set(runs.map((one) => one.check_suite.id))].sort((a, b) => b - a);

/** Newest first. A check run does not tell its attempt. */
function checkRuns(runs, filter) {
  const suites = new Set(suitesOf(runs).slice(0, MAX_SUITES));
  const listed = runs.filter((one) => suites.has(one.check_suite.id)).sort((a, b) => a.id - b.id);
  const latest = new Map(listed.map((one) => [`${one.check_suite.id} ${one.name}`, one]));
  return (filter === "all" ? listed : [...latest.values()])
    .map((one) => ({ ...one, attempt: undefined }))
    .reverse();
}

function jobs(runs, filter) {
  const last = Math.max(...runs.map(({ attempt }) => attempt));
  return runs
    .filter(({ attempt }) => filter === "all" || attempt === last)
    .map(({ id, name, attempt }) => ({
      id,
      name,
      run_attempt: attempt,
      check_run_url: `https://api.github.example/repos/acme/shop/check-runs/${id}`,
    }));
}

function answer(forge, { url, headers }) {
  if (!headers["user-agent"]) return [403, {}];
  if (headers.authorization !== `Bearer ${TOKEN}`) return [401, {}];
  const { pathname, searchParams: query } = new URL(url, "http://localhost");
  const filter = query.get("filter") ?? "latest";
  const size = Math.min(Number(query.get("per_page") ?? 30), 100);
  const start = (Number(query.get("page") ?? 1) - 1) * size;
  const page = (key, all) => [200, {}, { total_count: all.length, [key]: all.slice(start, start + size) }];

  const reported = COMBINED_STATUS.exec(pathname)?.[1];
  if (reported && !forge.mayReadStatuses)
    return [403, {}, { message: "Resource not accessible by integration" }];
  if (reported && forge.statusPage) return [200, {}, forge.statusPage];
  if (reported) {
    const newest = new Map((forge.statuses[reported] ?? []).map((status) => [status.context, status]));
    return page("statuses", [...newest.values()]);
  }

  if (pathname.endsWith("/actions/runs")) {
    if (!forge.mayReadActions) return [403, {}, { message: "Resource not accessible by integration" }];
    const listed = (forge.workflows[query.get("head_sha")] ?? []).map(({ suite, status, attempt = 1 }) => {
      return {
        id: suite,
        check_suite_id: suite,
        run_attempt: attempt,
        status,
        path: `.github/workflows/${suite}.yml@main`,
      };
    });
    return page("workflow_runs", listed);
  }
  if (pathname.includes("/contents/")) {
    const isNamed = ({ suite }) => pathname.endsWith(`/contents/.github/workflows/${suite}.yml`);
    const text = forge.workflows[query.get("ref")]?.find(isNamed)?.text;
    const content = text && Buffer.from(text).toString("base64").replaceAll(/.{60}/g, "$&\n");
    return content ? [200, {}, { type: "file", encoding: "base64", content }] : [404, {}];
  }

  const [, commit, list] = /^\/repos\/acme\/shop\/commits\/(\w+)\/check-(runs|suites)$/.exec(pathname) ?? [];
  const runs = forge.runs[commit] ?? [];
  if (list === "runs") return page("check_runs", checkRuns(runs, filter));
  if (list === "suites") {
    const suites = suitesOf(runs).map((id) => ({ id }));
    return page("check_suites", suites);
  }

  const workflowRun = Number(/^\/repos\/acme\/shop\/actions\/runs\/(\d+)\/jobs$/.exec(pathname)?.[1]);
  const isItsJob = ({ app, check_suite: suite }) => app === ACTIONS && suite.id === workflowRun;
  const found = Object.values(forge.runs).flat().filter(isItsJob);
  if (found.length === 0) return [404, {}];
  if (!forge.mayReadActions) return [403, {}, { message: "Resource not accessible by integration" }];
  return page("jobs", jobs(found, filter));
}

/**
 * `runs`, `statuses` and `workflows` are by commit. `script` holds replies to give first, as [status, headers, body]. Requests for
 * statuses and workflows take none of those, and are not among the `requests`.
 */
export async function startForge() {
  const forge = {
    runs: {},
    statuses: {},
    workflows: {},
    statusPage: null,
    script: [],
    requests: [],
    mayReadActions: true,
    mayReadStatuses: true,
    beforeReply: async () => undefined,
  };
  const url = await serve(async (request) => {
    if (COMBINED_STATUS.test(request.url) || WORKFLOWS.test(request.url)) return answer(forge, request);
    forge.requests.push(request);
    await forge.beforeReply();
    return forge.script.shift() ?? answer(forge, request);
  });
  return Object.assign(forge, { url });
}
