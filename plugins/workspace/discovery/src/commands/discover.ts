import { inject, servicesOf } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Json, JsonEdit, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import type { DiscoverDocument, DiscoverInput } from "../../contract.ts";
import { planCopies } from "../packs.ts";
import { proposalServices, propose } from "../propose.ts";
import type { Proposal } from "../propose.ts";

function append(list: string, value: Json): JsonEdit {
  return { op: "set", pointer: `/${list}/-`, value };
}

async function proposeAndWrite(call: CommandCall<DiscoverInput>): Promise<Proposal> {
  const { kinds = false, by } = call.input;
  const services = await servicesOf(await call.plugin.governed(), proposalServices);
  let proposal: Proposal = { entries: [], moved: [], packs: [], directories: [], skipped: [] };
  await services.plugin.declarationEditor.edit({
    action: "member discover",
    by,
    async plan(workspace) {
      proposal = await propose({ ...services, terminal: call.terminal }, workspace, kinds);
      const { entries, moved, packs } = proposal;
      const edits = [
        ...moved.map(({ name, to }): JsonEdit => ({
          op: "set",
          pointer: `${workspace.member(name)?.pointer}/dir`,
          value: to,
        })),
        ...entries.map((entry) => append("members", entry)),
        ...packs.map(({ path }) => append("pins", { path })),
      ];
      return { edits, files: await planCopies(packs, workspace.tree) };
    },
  });
  return proposal;
}

function textOf({ entries, moved }: Proposal, written: boolean, style: Style): string {
  const moves = moved.map(({ name, from, to }) => {
    return `Member "${name}" moved from ${from} to ${to}. ${written ? "Its entry now says so." : "Add --write to update its entry."}`;
  });
  if (entries.length === 0) return moves.join("\n") || "Every project is declared.";
  const rows = entries.map(({ name, kind, dir, glob }) => [name, kind, dir ?? [glob].flat().join(", ")]);
  const amount = count(entries.length, "entry", "entries");
  const outcome = written ? `Added ${amount}.` : `The declaration lacks ${amount}. Add --write to add them.`;
  return [table(style, ["NAME", "KIND", "WHERE"], rows), "", ...moves, outcome].join("\n");
}

async function discover(
  services: Injected<typeof proposalServices>,
  call: CommandCall<DiscoverInput>,
): Promise<CommandResult<DiscoverDocument>> {
  const { plugin, input, terminal } = call;
  const proposal = input.write
    ? await proposeAndWrite(call)
    : await propose({ ...services, terminal }, await plugin.workspaces.read(), input.kinds === true);

  const { entries: found, moved, skipped } = proposal;
  const isStale = found.length + moved.length > 0;
  const written = input.write === true && isStale;
  return {
    data: { found, moved, packs: proposal.packs.map(({ path }) => path), written, skipped },
    text: (style) => textOf(proposal, written, style),
    exitCode: input.check && isStale ? 1 : 0,
  };
}

export default inject(proposalServices, discover);
