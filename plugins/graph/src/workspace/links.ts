import { linksService } from "chant-host/contracts/links";
import type { JoinedRow, LinkRow, Ports } from "chant-host/contracts/links";
import type { CommandCall, Member, Workspace } from "chant-host/plugin";
import type { Part } from "./part.ts";
import { judgeTelemetry } from "./telemetry.ts";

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
  if (producer?.entry.status === "composed")
    return { ...link, ...judgeTelemetry(link, producer.entry.meta?.collector) };
  return { ...link, reason: `member "${link.producer}" was not composed, so its collector is unknown` };
}

/** The links of the members that were asked for, resolved against their graphs. */
export async function resolveLinks(
  { plugin, terminal }: CommandCall<object>,
  workspace: Workspace,
  parts: readonly Part[],
): Promise<LinkRow[]> {
  const links = await plugin.optional(linksService);
  if (!links) {
    terminal.note("The links plugin is off, so the graph has no links between members.");
    return [];
  }
  const byName = new Map<string, Part>();
  for (const part of parts) byName.set(part.member.name, part);
  const rows = await links.resolve(workspace, portsOf(parts));
  return rows
    .filter(({ consumer }) => byName.has(consumer))
    .map((row) =>
      row.kind === "telemetry" && row.status === "unresolved"
        ? withCollector(row, byName.get(row.producer))
        : row,
    );
}
