import { ChantError, inject } from "chant-host/plugin";
import type { CommandHandler } from "chant-host/plugin";
import { plainList } from "../../../shared/plain-list.ts";
import { describeUnfollowed } from "../../../shared/unfollowed.ts";
import type { AffectedDocument, AffectedInput } from "../../contract.ts";
import { changeServices, readChange } from "../change.ts";
import { traceImpact } from "../impact/trace.ts";
import { summarise } from "../summary.ts";
import { affectedText } from "./affected-text.ts";

export const affected: CommandHandler<AffectedInput, AffectedDocument> = inject(
  changeServices,
  async (services, { input, terminal }) => {
    if (input.range !== undefined && input.base !== undefined) {
      throw new ChantError("usage-invalid", "--base can't be used with a range", {
        remedy: "Give one of the two.",
      });
    }
    terminal.progress("Tracing the change");
    const change = await readChange(services, input);
    const { workspace, range, isBeforeDeclaration } = change;
    const { paths, causesOf, removed, shared, unfollowed } = await traceImpact(services, change);
    terminal.progress(null);
    if (isBeforeDeclaration)
      terminal.note(`${range.head?.slice(0, 12)} has no declaration, so the members are today's.`);
    for (const id of unfollowed)
      terminal.note(`${terminal.style.yellow("warning")}: ${describeUnfollowed(id)}`);

    const members = workspace.members.flatMap((member) => {
      const reasons =
        isBeforeDeclaration && workspace.tree.typeOf(member.dir) === null ? [] : causesOf(member);
      return reasons.length > 0 ? [{ ...summarise(workspace, member), reasons }] : [];
    });
    const data: AffectedDocument = {
      workspace: { name: workspace.name, root: workspace.displayRoot },
      range,
      members,
      removed,
      unowned: paths.filter((path) => !workspace.ownerOf(path)),
      shared,
      unfollowed,
      summary: { paths: paths.length, affected: members.length, members: workspace.members.length },
    };
    if (input.format === "json") return { data };
    if (input.format === "names" || input.format === "dirs")
      return { data, raw: plainList(services.plugin, workspace, members, input.format) };
    if (input.format === "matrix") {
      const include = members.map(({ name, dir, kind }) => ({ name, dir, kind }));
      return { data, raw: `${JSON.stringify({ include })}\n` };
    }
    return { data, text: (style) => affectedText(data, style) };
  },
);
