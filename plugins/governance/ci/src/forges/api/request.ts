import { setTimeout as sleep } from "node:timers/promises";
import { ChantError, isChantError, messageOf } from "chant-host/plugin";
import type { Dialect, Settings } from "./settings.ts";

// The rules for repeating are those of Octokit's throttling and retry plugins, whose dependencies need Node 22.

const TIMEOUT_MS = 30_000;
const SECONDARY_LIMIT_SECONDS = 60;
const NEVER_REPEATED = [400, 401, 403, 404, 410, 422, 451];
const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;

export interface Options {
  readonly retries: number;
  /** A longer wait fails instead. */
  readonly maxWaitSeconds: number;
}

export interface Client extends Options, Settings {
  readonly dialect: Dialect;
  note(line: string): void;
}

/** A status of 0 stands for no answer, and the body then says why. */
export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;
}

/** A renamed repository redirects. Only a redirect within the forge is followed, since the token goes along. */
async function send(client: Client, url: URL, redirects = 0): Promise<Reply> {
  const sent = {
    ...client.dialect.headers,
    authorization: `Bearer ${client.token}`,
    "user-agent": "chant-host",
  };
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { headers: sent, signal, redirect: "manual" });
    const { status, headers } = response;
    const reply = { status, headers, body: await response.text() };
    if (!REDIRECTS.includes(status) || redirects >= MAX_REDIRECTS) return reply;
    const next = new URL(headers.get("location") ?? "", url);
    return next.origin === url.origin ? await send(client, next, redirects + 1) : reply;
  } catch (error) {
    return { status: 0, headers: new Headers(), body: messageOf((error as Error).cause ?? error) };
  }
}

/** GitHub's headers start with `x-`, and GitLab's don't. */
function limitHeader(headers: Headers, name: "remaining" | "reset"): number {
  return Number.parseInt(headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`) ?? "");
}

function isRateLimited({ status, headers, body }: Reply): boolean {
  const isMarked = headers.has("retry-after") || limitHeader(headers, "remaining") === 0;
  return status === 429 || (status === 403 && (isMarked || /rate limit/i.test(body)));
}

/** Null if repeating the request won't help. */
function secondsToWait(reply: Reply, attempt: number): number | null {
  const { status, headers } = reply;
  const isLimited = isRateLimited(reply);
  if (!isLimited && ((status > 0 && status < 400) || NEVER_REPEATED.includes(status))) return null;
  const retryAfter = Number.parseInt(headers.get("retry-after") ?? "");
  if (retryAfter >= 0) return retryAfter;
  if (!isLimited) return (attempt + 1) ** 2;
  const reset = limitHeader(headers, "reset");
  const isSpent = limitHeader(headers, "remaining") === 0 && reset >= 0;
  if (!isSpent || /\bsecondary rate\b/i.test(reply.body)) return SECONDARY_LIMIT_SECONDS;
  // A request at the very second of the reset may still be refused.
  return Math.max(Math.ceil(reset - Date.now() / 1000), 0) + 1;
}

function describe({ status, body }: Reply, { token, dialect }: Client): string {
  const text = body.replaceAll(token, "***");
  if (status === 0) return `${dialect.name} could not be reached (${text})`;
  const message = /"(?:message|error)":\s*"([^"]{1,300})/.exec(text)?.[1];
  return `${dialect.name} answered ${status}${message ? ` (${message})` : ""}`;
}

function remedyFor(status: number, { variables }: Dialect, permission: string): string {
  if (REDIRECTS.includes(status)) return `Check ${variables.api}. No redirect to another host is followed.`;
  const remedies: Readonly<Record<number, string>> = {
    401: "Check that the token is valid.",
    403: `Give the token ${permission}.`,
    404: `Check ${variables.repository}, that the token may read it, and that the commit is pushed.`,
    422: "Push the commit first.",
  };
  return remedies[status] ?? "Try again later.";
}

function failure(reply: Reply, client: Client, wait: number | null, permission: string): ChantError {
  const message = describe(reply, client);
  if (isRateLimited(reply))
    return new ChantError("ci-forge-rate-limited", message, { remedy: `Try again in ${wait} s.` });
  const remedy = remedyFor(reply.status, client.dialect, permission);
  return new ChantError("ci-forge-failed", message, { remedy, cause: reply.status });
}

export function unlessNotFound<Result>(asking: Promise<Result>): Promise<Result | null> {
  return asking.catch((error: unknown) => {
    if (isChantError(error, "ci-forge-failed") && error.cause === 404) return null;
    throw error;
  });
}

/** A successful GET of a path in the repository, for which the token needs that permission. */
export async function get(client: Client, path: string, permission: string): Promise<Reply> {
  for (let attempt = 0; ; attempt += 1) {
    const reply = await send(client, new URL(`${client.url}/${path}`));
    if (reply.status === 200) return reply;
    const wait = secondsToWait(reply, attempt);
    if (wait === null || wait > client.maxWaitSeconds || attempt >= client.retries)
      throw failure(reply, client, wait, permission);
    client.note(`${describe(reply, client)}. Trying again in ${wait} s.`);
    await sleep(wait * 1000);
  }
}
