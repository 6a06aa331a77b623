import type { Plugin } from "chant-host/plugin";
import type { List } from "../api/listings.ts";
import { OWNER_AND_NAME } from "../api/settings.ts";
import type { Dialect } from "../api/settings.ts";

export const GITHUB: Dialect = {
  name: "GitHub",
  variables: { api: "GITHUB_API_URL", repository: "GITHUB_REPOSITORY", tokens: ["GITHUB_TOKEN", "GH_TOKEN"] },
  repository: { form: "owner/name", pattern: OWNER_AND_NAME, path: (name) => `repos/${name}` },
  pageSize: "per_page=100",
  headers: { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" },
};

export const RUNS: List = {
  key: "check_runs",
  schema: "github-page",
  noun: "check runs",
  permission: "checks: read",
};
export const SUITES: List = {
  key: "check_suites",
  schema: "github-suites",
  noun: "check suites",
  permission: "checks: read",
};
export const JOBS: List = { key: "jobs", schema: "github-jobs", noun: "jobs", permission: "actions: read" };
export const WORKFLOW_RUNS: List = {
  key: "workflow_runs",
  schema: "github-workflow-runs",
  noun: "workflow runs",
  permission: "actions: read",
};
export const STATUSES: List = {
  key: "statuses",
  schema: "github-statuses",
  noun: "statuses",
  permission: "statuses: read",
};

/** The environment with github.com as the default, and without the tokens that are known to be another host's. */
export function githubEnvironment(env: Plugin["env"]): Plugin["env"] {
  const isElsewhere = [env.GITHUB_SERVER_URL, env.GH_HOST].some(
    (host) => host && !/^(https:\/\/)?github\.com\/?$/i.test(host),
  );
  return {
    ...env,
    GITHUB_API_URL: env.GITHUB_API_URL || (isElsewhere ? undefined : "https://api.github.com"),
    // Forgejo's runner puts its own token there too.
    GITHUB_TOKEN: env.GITHUB_TOKEN === env.FORGEJO_TOKEN ? undefined : env.GITHUB_TOKEN,
  };
}
