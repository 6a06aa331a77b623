import type { Reason } from "chant-host/contracts/records";
import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Plugin, Workspace } from "chant-host/plugin";
import type { IntentDocument, IntentInput, IntentNode } from "../contract.ts";
import { addFacts } from "./graph/assemble.ts";
import { GraphBuilder } from "./graph/builder.ts";
import { gatherFacts } from "./graph/gather.ts";
import type { Inquiry } from "./graph/gather.ts";
import { addPlace } from "./graph/place-nodes.ts";
import { regionNodeId } from "./graph/region-facts.ts";
import { readSources } from "./graph/sources.ts";
import type { Source } from "./graph/sources.ts";
import { standingOf } from "./graph/standing.ts";
import { whyOf } from "./graph/why.ts";
import { blame } from "./history/blame.ts";
import { regionOfRecord } from "./region/record.ts";
import { resolveRegion } from "./region/region.ts";
import type { Region } from "./region/region.ts";
import { services } from "./services.ts";
import type { Services } from "./services.ts";
import { intentText } from "./text.ts";

const SHALLOW: Reason = {
  code: "intent-history-shallow",
  message: "the clone is shallow, so its oldest commit stands for all before it; run `git fetch --unshallow`",
};

async function regionOf(
  plugin: Plugin,
  workspace: Workspace,
  sources: readonly Source[],
  input: IntentInput,
): Promise<Region> {
  const { intent: named, record } = input;
  const isNamed = typeof named === "string";
  if (isNamed && record === undefined) return resolveRegion(plugin, workspace, named);
  if (!isNamed && record !== undefined)
    return regionOfRecord(
      workspace,
      sources.flatMap(({ set }) => set ?? []),
      record,
    );
  throw new ChantError("usage-invalid", "an intent graph is of one region, or of one record", {
    remedy: "Give --intent <region>, or --record <id>.",
  });
}

async function openInquiry(injected: Services, input: IntentInput): Promise<Inquiry> {
  const { plugin, histories } = injected;
  const repository = histories.of(plugin.git.open());
  const workspace = await plugin.workspaces.read({ at: input.at });
  const sources = await readSources(injected, workspace, input.kind);
  const region = await regionOf(plugin, workspace, sources, input);
  const rev = workspace.at ?? (await repository.readObject("HEAD"))?.id;
  const history = rev === undefined ? null : { repository, workspace, rev };
  return {
    ...injected,
    workspace,
    repository,
    history,
    region,
    sources,
    followsSquashes: input.followSquash ?? false,
  };
}

function followed({ lines, type }: Region): IntentDocument["history"]["follows"] {
  if (lines) return "line-range";
  return type === "dir" ? "directory" : "file";
}

function describeSource({ file, name, set, joins }: Source): IntentDocument["kinds"][number] {
  return {
    file,
    name,
    records: set?.kind.name ?? null,
    joins: joins === "function" ? joins : joins && "data",
  };
}

function summaryOf(nodes: readonly IntentNode[]): IntentDocument["summary"] {
  const total = (kind: IntentNode["kind"]): number => nodes.filter((node) => node.kind === kind).length;
  return {
    commits: total("commit"),
    decisions: total("decision"),
    artifacts: total("artifact"),
    findings: total("finding"),
  };
}

async function intent(
  injected: Services,
  { input, terminal }: CommandCall<IntentInput>,
): Promise<CommandResult<IntentDocument>> {
  if (input.format !== undefined && input.format !== "json")
    throw new ChantError("usage-invalid", `--intent has no ${input.format} form`, {
      remedy: "Use --json, or neither.",
    });
  terminal.progress("Reading records and history");
  const inquiry = await openInquiry(injected, input);
  const { workspace, repository, history, region, sources } = inquiry;
  const graph = new GraphBuilder();
  const [{ facts, reasons, failures }, shallow, blamed] = await Promise.all([
    gatherFacts(inquiry),
    repository.isShallow(),
    history && blame(history, region),
    addPlace(graph, inquiry),
  ]);
  const standings = facts.changes.map((change) => standingOf(facts, change));
  addFacts(graph, facts, standings);

  const { nodes, edges } = graph.build();
  const data: IntentDocument = {
    at: workspace.at,
    workspace: { name: workspace.name, root: workspace.displayRoot },
    region: regionNodeId(region),
    history: { rev: history?.rev ?? null, follows: followed(region), shallow },
    kinds: sources.map(describeSource),
    nodes,
    edges,
    why: blamed && whyOf(facts, standings, blamed),
    reasons: [...(shallow ? [SHALLOW] : []), ...reasons, ...failures],
    summary: summaryOf(nodes),
  };
  return { data, text: (style) => intentText(data, style), exitCode: failures.length > 0 ? 1 : 0 };
}

export default inject(services, intent);
