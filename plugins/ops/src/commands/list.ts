import { table } from "@chant-host/lib/table";
import { isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Location, Style } from "chant-host/plugin";
import { discover } from "../definition/discover.ts";
import { gatesOf } from "../definition/types.ts";

interface ListDocument {
  readonly ops: { name: string; file: string; overview: string | null; gates: string[] }[];
  readonly problems: { code: string; message: string; location: Location | null }[];
}

function listText({ ops, problems }: ListDocument, style: Style): string {
  const rows = ops.map(({ name, gates, file, overview }) => [
    name,
    gates.join(", ") || "-",
    file,
    overview ?? "",
  ]);
  const listing =
    rows.length > 0
      ? table(style, ["OP", "GATES", "FILE", "OVERVIEW"], rows)
      : "There are no Ops below this directory.";
  const errors = problems.map(({ code, message, location }) => {
    const place = location ? `${location.file}:${location.line}:${location.column} ` : "";
    return `${place}${style.red(code)}: ${message}`;
  });
  return [listing, ...errors].join("\n");
}

export default async function list({ plugin }: CommandCall<unknown>): Promise<CommandResult<ListDocument>> {
  const discovery = await discover(plugin);
  const failures = [...discovery.failures];
  const ops: ListDocument["ops"] = [];
  for (const { file, read } of discovery.ops) {
    try {
      const op = await read();
      ops.push({
        name: op.name,
        file,
        overview: op.overview ?? null,
        gates: gatesOf(op).map(({ signalName }) => signalName),
      });
    } catch (error) {
      if (!isChantError(error)) throw error;
      failures.push(error);
    }
  }
  const data = {
    ops,
    problems: failures.map(({ code, message, location }) => ({ code, message, location })),
  };
  return { data, text: (style) => listText(data, style), exitCode: failures.length > 0 ? 1 : 0 };
}
