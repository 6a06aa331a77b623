import { resolve } from "node:path";
import { foldService } from "chant-host/contracts/fold";
import { reportersService } from "chant-host/contracts/reporters";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { count, matchDirectories, pathFrom } from "chant-host/plugin-kit";
import { watchSources } from "../../../shared/watch-sources.ts";
import type { LintInput } from "../../contract.ts";
import { lintProject } from "../lint-project.ts";
import { openProject } from "../project.ts";

const services = { fold: foldService, reporters: reportersService };

type LintCall = CommandCall<LintInput & { readonly format?: string; readonly watch?: boolean }>;

async function lintOnce(
  { fold, reporters }: Injected<typeof services>,
  call: LintCall,
): Promise<CommandResult<unknown>> {
  const { plugin, input, terminal } = call;
  const textOf = await reporters.select(input.format);
  const { document, sources } = await lintProject(call, await openProject(plugin, fold, input));
  const { ok, fixed, diagnostics, suppressed, rules } = document;
  const exitCode = ok ? 0 : 1;
  if (fixed) terminal.note(`Fixed ${count(fixed, "declaration")}.`);

  // Scripts written for upstream's `--format json` expect a bare list, with absolute paths.
  if (input.format === "json")
    return { data: diagnostics.map((one) => ({ ...one, file: resolve(plugin.cwd, one.file) })), exitCode };
  const gitRoot = plugin.git.find(plugin.cwd)?.root ?? plugin.cwd;
  const pathFromGitRoot = pathFrom(gitRoot, plugin.cwd);
  const report = { diagnostics, suppressed, rules: new Map(Object.entries(rules)), sources, pathFromGitRoot };
  return { data: document, text: textOf(report), exitCode };
}

export const lint = inject(services, async (injected, call: LintCall): Promise<CommandResult<unknown>> => {
  const { plugin, input, terminal } = call;
  if (!input.watch) return lintOnce(injected, call);

  const { tree, dir } = await openProject(plugin, injected.fold, input);
  await watchSources(call, {
    directories: () =>
      [".", ...matchDirectories(tree.subtree(dir), "**")].map((below) => resolve(tree.root, dir, below)),
    async work() {
      const { data, text } = await lintOnce(injected, call);
      if (text && !input.json) terminal.note(text(terminal.style));
      else terminal.write(`${JSON.stringify(data)}\n`);
    },
  });
  return { data: [], raw: "" };
});
