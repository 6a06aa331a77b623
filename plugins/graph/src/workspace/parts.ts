import { membersService } from "chant-host/contracts/members";
import type { Kinds, Reason } from "chant-host/contracts/members";
import type { CommandCall, Member, Workspace } from "chant-host/plugin";
import type { GraphInput } from "../../contract.ts";
import { skipped } from "./part.ts";
import type { Part } from "./part.ts";

function whyNotRead(name: string, kinds: Kinds | undefined): Reason {
  const kind = kinds?.all.get(name);
  if (kinds && !kind) return { code: "unknown-kind", message: `nothing supplies the kind ${name}` };
  const message = kind?.graph
    ? `reading the kind ${name} needs the ${kind.graph.lexicon} lexicon's reader, which chant-host does not have`
    : `the kind ${name} has no graph`;
  return { code: "kind-not-run", message };
}

export async function readParts(
  call: CommandCall<GraphInput>,
  workspace: Workspace,
  members: readonly Member[],
): Promise<Part[]> {
  const kinds = await (await call.plugin.optional(membersService))?.kinds(workspace);
  const reasons = new Map<string, Reason>();
  const parts: Part[] = [];
  let reader: typeof import("./read-member.ts") | undefined;
  for (const member of members) {
    if (member.kind === "chant" || member.kind === "workspace") {
      reader ??= await import("./read-member.ts");
      parts.push(await reader.readMember(call, workspace, member));
      continue;
    }
    const reason = reasons.get(member.kind) ?? whyNotRead(member.kind, kinds);
    reasons.set(member.kind, reason);
    parts.push(skipped(member, reason));
  }
  return parts;
}
