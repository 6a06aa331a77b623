import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ChantError, messageOf } from "chant-host/plugin";
import type { Layout } from "../format/site.ts";

/** How a running colony tells the other commands where it listens. */
export interface ApiAddress {
  readonly version: 1;
  readonly url: string;
  readonly token: string | null;
}

export function addressFile({ run }: Layout): string {
  return join(run, "api.json");
}

/** Trust it only while another process holds the root: a copied root has the original's. */
export function readAddress(layout: Layout): ApiAddress | null {
  const file = addressFile(layout);
  return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as ApiAddress) : null;
}

export async function post<Answer>({ url, token }: ApiAddress, path: string, body: string): Promise<Answer> {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const answer = await fetch(url + path, { method: "POST", headers, body })
    .then((response) => response.json() as Promise<{ error?: string; detail?: string }>)
    .catch((error) => ({
      error: "colony-api-failed",
      detail: `${url} does not answer: ${messageOf(error)}`,
    }));
  if (answer.error === undefined) return answer as Answer;
  throw new ChantError(answer.error, answer.detail ?? answer.error, {
    remedy: "Check the input, and that the colony is running.",
  });
}
