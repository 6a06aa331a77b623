import { foldService } from "chant-host/contracts/fold";
import { inject, isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Location, Style } from "chant-host/plugin";
import { placeOf, table } from "chant-host/plugin-kit";
import { discover } from "../definition/discover.ts";
import type { Warning } from "../definition/found-op.ts";
import { gatesOf } from "../definition/types.ts";

const services = { fold: foldService };

interface ListDocument {
  readonly ops: {
    name: string;
    file: string;
    overview: string | null;
    gates: string[];
    warnings: readonly Warning[];
  }[];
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
    const place = location ? `${placeOf(location)} ` : "";
    return `${place}${style.red(code)}: ${message}`;
  });
  const warnings = ops
    .flatMap((op) => op.warnings)
    .map(({ message, location }) => `${placeOf(location)} ${style.yellow("warning")}: ${message}`);
  return [listing, ...warnings, ...errors].join("\n");
}

async function list(
  reader: Injected<typeof services>,
  { terminal }: CommandCall<unknown>,
): Promise<CommandResult<ListDocument>> {
  terminal.progress("Reading the Ops");
  const discovery = await discover(reader);
  const failures = [...discovery.failures];
  const ops: ListDocument["ops"] = [];
  for (const { file, read } of discovery.ops) {
    try {
      const { op, warnings } = await read();
      ops.push({
        name: op.name,
        file,
        overview: op.overview ?? null,
        gates: gatesOf(op).map(({ signalName }) => signalName),
        warnings,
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

export default inject(services, list);
