import { parseJson } from "@chant-host/lib/json-text";
import { ChantError, isJsonObject } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { ListedService } from "../../contract.ts";

interface JsonEntry {
  readonly name: string;
  readonly cmd?: string;
  readonly args?: readonly string[] | null;
  readonly needs?: readonly string[] | null;
  readonly http_port?: number | null;
  readonly status?: string | null;
  readonly state?: { readonly status?: string | null } | null;
}

/** Taking rubbish for an empty list would have every service created again. */
function unreadable(problem: string): ChantError {
  return new ChantError("supervisor-failed", `the output of \`sprite-env services list\` ${problem}`, {
    remedy: "It must be a JSON list of services, or rows of tab-separated columns.",
  });
}

/** Null means none, and so does port 0. An absent field says nothing. */
function fromJson({ name, cmd, args, needs, http_port: port, status, state }: JsonEntry): ListedService {
  return {
    name,
    status: state?.status ?? status ?? "unknown",
    program: cmd,
    args: args === null ? [] : args,
    needs: needs === null ? [] : needs,
    httpPort: port === 0 ? null : port,
  };
}

/** `-` means none. An absent or empty column says nothing. */
function fromRow(row: string): ListedService {
  const [name, status, needs, port, commandLine] = row.split("\t").map((cell) => cell.trim() || undefined);
  if (!name || !status) throw unreadable("has a row with no name or state");
  return {
    name,
    status,
    needs: needs === "-" ? [] : needs?.split(",").map((need) => need.trim()),
    httpPort: port === undefined ? undefined : Number(port) || null,
    commandLine: commandLine === "-" ? undefined : commandLine,
  };
}

export async function readList(plugin: Plugin, output: string): Promise<ListedService[]> {
  const text = output.trim();
  const json = parseJson(text);
  if (json === undefined)
    return text
      .split("\n")
      .filter((row) => row.trim() !== "")
      .map(fromRow);

  const entries = isJsonObject(json) ? json.services : json;
  if (entries === null) return [];
  const [problem] = (await plugin.validator("sprite-env-list"))(entries);
  if (problem) throw unreadable(`is JSON of another shape: ${problem.message}`);
  return (entries as readonly JsonEntry[]).map(fromJson);
}
