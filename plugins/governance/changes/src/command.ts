import { historyService } from "chant-host/contracts/history";
import { reportersService } from "chant-host/contracts/reporters";
import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Plugin } from "chant-host/plugin";
import type { ChangesDocument, ChangesInput } from "../contract.ts";
import { resolveRange } from "./git/range.ts";
import { stagedRange } from "./git/staged.ts";
import { judgeChanges } from "./judge-changes.ts";
import { reportOf } from "./report/diagnostics.ts";
import { changesText } from "./report/text.ts";
import { openSubject } from "./subject.ts";

const services = { histories: historyService };

async function textOf(
  plugin: Plugin,
  gitRoot: string,
  document: ChangesDocument,
  format = "stylish",
): Promise<CommandResult<unknown>["text"]> {
  if (format === "json") return undefined;
  if (format === "stylish") return (style) => changesText(document, style);
  const reporters = await plugin.resolve(reportersService);
  const render = await reporters.select(format);
  return render(await reportOf(plugin, gitRoot, document));
}

/** It starts among the built-in plugins alone, which read the change and judge a repair. Base's own judge the rest. */
async function check(
  { plugin: stock, histories }: Injected<typeof services>,
  call: CommandCall<ChangesInput>,
): Promise<CommandResult<ChangesDocument>> {
  const { input, terminal } = call;
  if (input.changes === undefined && !input.staged) {
    throw new ChantError(
      "usage-invalid",
      "--work, --severity, --as, --require and --repair need a change to judge",
      {
        remedy: "Add --changes <range> or --staged.",
      },
    );
  }
  terminal.progress(`Judging ${input.changes ?? "the staged changes"}`);
  const repository = histories.of(stock.git.open());
  const range = await (input.changes === undefined
    ? stagedRange(repository)
    : resolveRange(repository, input.changes));
  const rulesFrom = input.base ?? range.start;
  const subject = openSubject(stock, histories, range, input);
  const result = async (plugin: Plugin, data: ChangesDocument): Promise<CommandResult<ChangesDocument>> => {
    const text = await textOf(plugin, repository.root, data, input.format);
    return { data, text, exitCode: data.ok ? 0 : 1 };
  };

  if (input.repair) {
    const { judgeRepair } = await import("./repair/repair.ts");
    const repair = await judgeRepair(stock, subject, input, rulesFrom);
    if (repair) return result(stock, repair);
    terminal.note("Base's rules load, so --repair changes nothing.");
  }
  const plugin = await stock.governed({ base: rulesFrom });
  return result(plugin, await judgeChanges(stock, plugin, subject, input));
}

export const checkChanges = inject(services, check);
