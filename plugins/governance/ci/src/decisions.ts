import { isChantError } from "chant-host/plugin";
import type { ChantError, Terminal } from "chant-host/plugin";
import type { Refs } from "chant-host/plugin-kit/git";
import type { ForgeClient, GreenPolicy, TickedCommit } from "../contract.ts";
import { dueTag, tagName } from "./git/tags.ts";
import type { Tag } from "./git/tags.ts";
import { judgeCommit } from "./verdict.ts";

/** After so many the forge is taken to be down. Each has had its retries. */
const MAX_FAILURES_IN_A_ROW = 3;

export interface Decision extends Pick<TickedCommit, "sha" | "verdict" | "settled" | "error"> {
  readonly tag: Tag | null;
}

interface Context {
  readonly policy: GreenPolicy;
  /** The remote's. */
  readonly tags: Refs;
  readonly forge: ForgeClient;
  readonly terminal: Terminal;
  /** Whether settled commits are read too. */
  readonly all: boolean;
}

async function decide(sha: string, { policy, tags, forge, terminal }: Context): Promise<Decision> {
  terminal.progress(`Reading the checks of ${sha.slice(0, 12)}`);
  const judgement = await judgeCommit(policy, forge, sha).finally(() => terminal.progress(null));
  const tag = dueTag(sha, policy.branch, judgement, tags.has(tagName("green", sha)));
  return { sha, verdict: judgement.verdict, tag };
}

function unread(sha: string, { code, message, remedy }: ChantError): Decision {
  return { sha, verdict: "unread", tag: null, error: { code, message, remedy } };
}

/**
 * Takes the commits newest first. A green one is settled while a newer one passes, since `last-green` can't reach it.
 * A commit whose runs can't be read holds up no other. If none can be read, the first failure is thrown.
 */
export async function decideAll(commits: readonly string[], context: Context): Promise<Decision[]> {
  const decisions: Decision[] = [];
  let failures: ChantError[] = [];
  let hasRead = false;
  let hasPassed = false;
  // One request at a time, as GitHub asks of its clients.
  for (const sha of commits) {
    const last = failures.at(-1);
    if (context.tags.has(tagName("revoked", sha))) {
      decisions.push({ sha, verdict: "revoked", tag: null });
    } else if (hasPassed && !context.all && context.tags.has(tagName("green", sha))) {
      decisions.push({ sha, verdict: "pass", settled: true, tag: null });
    } else if (last && (last.code === "ci-forge-rate-limited" || failures.length >= MAX_FAILURES_IN_A_ROW)) {
      decisions.push(unread(sha, last));
    } else {
      try {
        const decision = await decide(sha, context);
        decisions.push(decision);
        hasPassed ||= decision.verdict === "pass";
        failures = [];
        hasRead = true;
      } catch (error) {
        if (!isChantError(error)) throw error;
        failures.push(error);
        decisions.push(unread(sha, error));
      }
    }
  }
  if (!hasRead && failures[0]) throw failures[0];
  return decisions;
}
