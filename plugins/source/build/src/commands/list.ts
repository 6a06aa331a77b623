import { foldService } from "chant-host/contracts/fold";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { compareAsEnglish, count, shownLocation, table } from "chant-host/plugin-kit";
import { directoryFor } from "../../../shared/project-files.ts";
import type { ListedEntity, ListInput } from "../../contract.ts";
import { evaluateProject } from "../project/evaluate.ts";
import { projectPlace } from "../project/place.ts";
import { requestFor } from "../project/run.ts";

const HEADER = ["NAME", "LEXICON", "TYPE", "KIND", "WHERE"];

const services = { fold: foldService };

async function list(
  { fold }: Injected<typeof services>,
  call: CommandCall<ListInput>,
): Promise<CommandResult<unknown>> {
  const { plugin, terminal } = call;
  const { format, ...input } = call.input;
  const place = await projectPlace(plugin, directoryFor(plugin, input.path), input.rootOnly);
  const { project } = await evaluateProject(
    plugin,
    await requestFor({ plugin, input, terminal }, { fold, place }),
  );
  const entities = project.entities
    .map((entity): ListedEntity => {
      const { name, node } = entity;
      const entityType = node.kind === "resource" ? node.type : "output";
      return {
        name,
        lexicon: node.lexicon,
        entityType,
        kind: node.kind,
        ...shownLocation(place, entity.location()),
      };
    })
    .sort((a, b) => compareAsEnglish(a.name, b.name));
  terminal.note(terminal.style.dim(count(entities.length, "entity", "entities")));

  // Scripts written for upstream's `--format json` expect a bare list.
  if (format === "json") return { data: entities };
  const rows = entities.map(({ name, lexicon, entityType, kind, file, line }) => [
    name,
    lexicon ?? "",
    entityType,
    kind,
    `${file}:${line}`,
  ]);
  return { data: { entities }, text: (style) => table(style, HEADER, rows) };
}

export default inject(services, list);
