import { basename } from "node:path";
import { drawingsService } from "chant-host/contracts/graph";
import type { DrawingFormat } from "chant-host/contracts/graph";
import { ChantError, inject, optional, pluginDisabled } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Style } from "chant-host/plugin";
import { placeOf, table } from "chant-host/plugin-kit";
import { drawColony } from "../../../shared/drawing.ts";
import type { ColonyGraph as Graph, Locations } from "../../contract.ts";
import { invalidColony, planBoot } from "../boot/plan.ts";
import { findingsOf } from "../format/findings.ts";
import { resolvePath, ROOT } from "../format/paths.ts";
import { graphOf } from "../topology/graph.ts";

interface GraphInput extends Locations {
  readonly scope?: string;
  readonly format?: DrawingFormat | "text";
}

function textOf(style: Style, { nodes, edges }: Graph): string {
  const nodeRows = nodes.map(({ path, cell_type, active, template }) => [
    path,
    cell_type,
    active ? "active" : "inactive",
    template ?? "",
  ]);
  const edgeRows = edges.map((edge) => [
    edge.from,
    edge.to,
    `${edge.default ? "(default) " : ""}${edge.condition ?? "always"}`,
  ]);
  const nodeTable = table(style, ["NODE", "TYPE", "STATE", "TEMPLATE"], nodeRows);
  return `${nodeTable}\n\n${table(style, ["FROM", "TO", "WHEN"], edgeRows)}`;
}

const services = { drawings: optional(drawingsService) };

async function graph(
  { drawings }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<GraphInput>,
): Promise<CommandResult<{ graph: Graph }>> {
  terminal.progress("Reading the colony");
  const { site, faults, topology } = await planBoot(plugin, input);
  const findings = findingsOf(site, faults.list);
  if (!topology) throw invalidColony(findings);
  const scope = resolvePath(ROOT, input.scope ?? ROOT);
  if (!topology.nodes.has(scope))
    throw new ChantError("usage-invalid", `there is no node ${scope}`, {
      remedy: "`chant colony graph` lists the nodes.",
    });
  const data = { graph: JSON.parse(site.secrets.seal(graphOf(topology, scope))) as Graph };
  const { format = "text" } = input;
  if (format === "text") return { data, text: (style) => textOf(style, data.graph) };

  if (!drawings) throw pluginDisabled("graph", `--format ${format} needs the graph plugin`);
  const problems = findings
    .filter(({ severity }) => severity !== "info")
    .map(({ message, location }) => ({ message, place: location ? placeOf(location) : undefined }));
  const drawing = { ...drawColony(basename(site.layout.root), data.graph), problems };
  return { data, raw: await drawings.render(drawing, format) };
}

export default inject(services, graph);
