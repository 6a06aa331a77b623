import { linksField } from "chant-host/contracts/links";
import type { JoinedRow, LinkRow, Ports } from "chant-host/contracts/links";
import type { Member, Workspace } from "chant-host/plugin";
import type { Part } from "./part.ts";
import { readParts } from "./parts.ts";
import { judgeTelemetry } from "./telemetry.ts";
import type { GraphCall } from "./services.ts";

function portsOf(parts: readonly Part[]): Map<Member, Ports> {
  const ports = new Map<Member, Ports>();
  for (const { member, content } of parts) {
    if (member.kind !== "chant" || !content) continue;
    const outputs = new Map(content.exports.map((port) => [port.name, port]));
    ports.set(member, { outputs: [...outputs.values()], parameters: content.imports, incomplete: null });
  }
  return ports;
}

function withCollector(link: JoinedRow, producer: Part | undefined): JoinedRow {
  if (producer) return { ...link, ...judgeTelemetry(link, producer.entry.meta?.collector) };
  return { ...link, reason: `member "${link.producer}" was not composed, so its collector is unknown` };
}

/** The `chant` members that `--member` left out and the others may read. A parameter can join any of them. */
function producersLeftOut(workspace: Workspace, parts: readonly Part[]): Member[] {
  if (parts.length === workspace.members.length) return [];
  const chosen = new Set(parts.map(({ member }) => member));
  const links = parts.flatMap(({ member }) => workspace.value(linksField, member) ?? []);
  const linked = new Set(links.map((link) => link.member));
  const mayJoin = [...portsOf(parts).values()].some(({ parameters }) => parameters.length > 0);
  return workspace.members.filter(
    (member) => member.kind === "chant" && !chosen.has(member) && (mayJoin || linked.has(member.name)),
  );
}

/** The links of the members that were asked for. Each has the status that it has in the whole graph. */
export async function resolveLinks(
  call: GraphCall,
  workspace: Workspace,
  parts: readonly Part[],
): Promise<LinkRow[]> {
  const { links } = call;
  if (!links) {
    call.terminal.note("The links plugin is off, so the graph has no links between members.");
    return [];
  }
  const read = parts.concat(await readParts(call, workspace, producersLeftOut(workspace, parts)));
  const composed = new Map(read.filter(({ content }) => content).map((part) => [part.member.name, part]));
  const consumers = new Set(parts.map(({ member }) => member.name));
  const rows = await links.resolve(workspace, portsOf(read));
  return rows
    .filter(({ consumer }) => consumers.has(consumer))
    .map((row) =>
      row.kind === "telemetry" && row.status === "unresolved"
        ? withCollector(row, composed.get(row.producer))
        : row,
    );
}
