import type { Kinds, Reason } from "chant-host/contracts/members";
import type { JsonObject, Member, Plugin, Workspace } from "chant-host/plugin";
import { graphReaderPoint } from "../../contract.ts";
import { skipped } from "./part.ts";
import type { Part } from "./part.ts";
import type { GraphBlock } from "./read-by-kind.ts";
import type { GraphCall } from "./services.ts";

function whyNotRead(name: string, kinds: Kinds | undefined): Reason {
  if (kinds && !kinds.all.has(name))
    return { code: "unknown-kind", message: `nothing supplies the kind ${name}` };
  return { code: "kind-not-run", message: `the kind ${name} has no graph` };
}

/** Only a lexicon's own package may give a kind a `graph` block, so a reader names the other kinds that it reads. */
function defaultBlocks(plugin: Plugin): Map<string, GraphBlock> {
  const blocks = plugin.contributions(graphReaderPoint).flatMap(({ name: lexicon, data }) => {
    const { kinds = [], config = {} } = data as { kinds?: string[]; config?: JsonObject };
    return kinds.map((kind) => [kind, { lexicon, config }] as const);
  });
  return new Map(blocks);
}

export async function readParts(
  call: GraphCall,
  workspace: Workspace,
  members: readonly Member[],
): Promise<Part[]> {
  const kinds = await call.members?.kinds(workspace);
  const defaults = defaultBlocks(call.plugin);
  const reasons = new Map<string, Reason>();
  const parts: Part[] = [];
  let reader: typeof import("./read-member.ts") | undefined;
  for (const member of members) {
    const block = kinds?.all.get(member.kind)?.graph ?? defaults.get(member.kind);
    if (block || member.kind === "chant" || member.kind === "workspace") {
      call.terminal.progress(`Reading ${member.name}`);
      reader ??= await import("./read-member.ts");
      parts.push(await reader.readMember(call, workspace, member, block));
      continue;
    }
    const reason = reasons.get(member.kind) ?? whyNotRead(member.kind, kinds);
    reasons.set(member.kind, reason);
    parts.push(skipped(member, reason));
  }
  call.terminal.progress(null);
  return parts;
}
