import { foldService } from "chant-host/contracts/fold";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { directoryFor } from "../../../shared/project-files.ts";
import type { BuildInput } from "../../contract.ts";
import { withFinalNewline } from "../project/format.ts";
import { projectPlace } from "../project/place.ts";
import { runBuild } from "../project/run.ts";

const services = { fold: foldService };

async function buildSources(
  { fold }: Injected<typeof services>,
  call: CommandCall<BuildInput>,
): Promise<CommandResult<unknown>> {
  const { plugin, input } = call;
  const place = await projectPlace(plugin, directoryFor(plugin, input.path), input.rootOnly);
  const sources = { fold, place };
  if (input.explain !== undefined)
    return (await import("./explain.ts")).explain(call, sources, input.explain);
  if (input.watch) return (await import("./watch.ts")).watch(call, sources);

  if (input.report !== undefined) return (await import("./report.ts")).report(call, sources, input.report);

  const data = await runBuild(call, sources);
  return { data, raw: input.output === undefined ? withFinalNewline(data.output) : "" };
}

export const build = inject(services, buildSources);
