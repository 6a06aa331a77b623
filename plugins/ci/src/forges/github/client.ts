import { ChantError } from "chant-host/plugin";
import type { Plugin, Validator } from "chant-host/plugin";
import type { CheckRun, ForgeClient } from "../../../contract.ts";
import { get } from "./request.ts";
import type { Client } from "./request.ts";
import { settingsFrom } from "./settings.ts";

const PER_PAGE = 100;
const MAX_PAGES = 50;

export type Options = Pick<Client, "retries" | "maxWaitSeconds">;

interface Page {
  readonly total_count: number;
  readonly check_runs: readonly {
    readonly id: number;
    readonly name: string;
    readonly status: string;
    readonly conclusion?: string | null;
    readonly html_url?: string | null;
  }[];
}

function parsePage(body: string, validate: Validator): Page {
  try {
    const page: unknown = JSON.parse(body);
    if (validate(page).length === 0) return page as Page;
  } catch {
    // The parser's message would quote the body.
  }
  throw new ChantError("ci-forge-failed", "GitHub's answer is not a list of check runs", {
    remedy: "Check that GITHUB_API_URL is the address of the REST API.",
  });
}

function runOf({ id, name, status, conclusion, html_url: url = null }: Page["check_runs"][number]): CheckRun {
  return { name, id, conclusion: status === "completed" ? (conclusion ?? "unknown") : null, url };
}

export async function connect(plugin: Plugin<Options>, note: Client["note"]): Promise<ForgeClient> {
  const { url, token } = settingsFrom(plugin.env);
  const client = { ...plugin.options, token, note };
  const validate = await plugin.validator("github-page");

  async function checkRuns(commit: string): Promise<CheckRun[]> {
    const runs: CheckRun[] = [];
    for (let number = 1; number <= MAX_PAGES; number += 1) {
      const query = `filter=all&per_page=${PER_PAGE}&page=${number}`;
      const page = parsePage(await get(client, `${url}/commits/${commit}/check-runs?${query}`), validate);
      runs.push(...page.check_runs.map(runOf));
      if (page.check_runs.length < PER_PAGE || runs.length >= page.total_count) return runs;
    }
    throw new ChantError("ci-forge-failed", `commit ${commit} has more than ${runs.length} check runs`, {
      remedy: "A verdict on only some could be wrong. Narrow the window so that it leaves the commit out.",
    });
  }
  return { checkRuns };
}
