import { nodeOf } from "chant-host/contracts/fold";
import type { Entity, Props, ValuePath } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, JsonService, Location, Style } from "chant-host/plugin";
import { shownLocation } from "chant-host/plugin-kit";
import { pathText } from "../../../shared/differences.ts";
import type { BuildInput, ExplainDocument, SourceLine } from "../../contract.ts";
import { evaluateProject } from "../project/evaluate.ts";
import type { Sources } from "../project/evaluate.ts";
import { OPTION_INVALID } from "../project/parameters.ts";
import type { Place } from "../project/place.ts";
import { positionText } from "../project/problems.ts";
import { requestFor } from "../project/run.ts";

const MAX_VALUE_LENGTH = 300;
const MAX_VALUE_DEPTH = 4;

function notFound(json: JsonService, owner: string, word: string, names: readonly string[]): ChantError {
  const listing = names.length > 0 ? `It has ${names.slice(0, 20).join(", ")}.` : "It has nothing below it.";
  return new ChantError(OPTION_INVALID, `${owner} has no "${word}"`, {
    remedy: json.suggest(word, names, listing),
  });
}

function childrenOf(value: unknown): Props {
  const node = nodeOf(value);
  if (node) return node.kind === "property" ? node.props : {};
  return typeof value === "object" && value !== null ? (value as Props) : {};
}

/** A key may hold dots, as labels do, so each step takes the longest key that the rest starts with. */
function follow(
  json: JsonService,
  { name, node }: Entity,
  words: readonly string[],
): { path: ValuePath; value: unknown } {
  const path: (string | number)[] = [];
  let value: unknown = node.kind === "resource" ? { ...node.attributes, ...node.props } : node.value;
  for (let rest = words; rest.length > 0;) {
    const children = childrenOf(value);
    const length =
      1 +
      rest.findLastIndex((_word, index, all) => Object.hasOwn(children, all.slice(0, index + 1).join(".")));
    if (length === 0) throw notFound(json, pathText([name, ...path]), rest[0] ?? "", Object.keys(children));
    const key = rest.slice(0, length).join(".");
    path.push(Array.isArray(value) ? Number(key) : key);
    value = children[key];
    rest = rest.slice(length);
  }
  return { path, value };
}

function notation(value: unknown, depth = 0): string {
  const inner = (item: unknown): string => notation(item, depth + 1);
  const node = nodeOf(value);
  if (node?.kind === "resource") return node.name ?? node.type;
  if (node?.kind === "attribute") return `${node.target.name ?? node.target.type}.${node.attribute}`;
  if (node?.kind === "intrinsic") return `${node.name}(${node.args.map(inner).join(", ")})`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "undefined";
  if (depth > MAX_VALUE_DEPTH) return "…";
  if (Array.isArray(value)) return `[${value.map(inner).join(", ")}]`;
  const entries = Object.entries(childrenOf(value)).map(([key, item]) => `${key}: ${inner(item)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

async function sourceLine(place: Place, location: Location): Promise<SourceLine> {
  const lines = (await place.tree.readText(location.file))?.split(/\r\n?|\n/);
  return { ...shownLocation(place, location), text: lines?.[location.line - 1]?.trim() ?? "" };
}

function explanation({ entity, path, value, key, origin, exact }: ExplainDocument, style: Style): string {
  const row = (label: string, line: SourceLine): string =>
    `  ${style.dim(label)} ${positionText(line)}\n    ${line.text}`;
  const shown = value.length > MAX_VALUE_LENGTH ? `${value.slice(0, MAX_VALUE_LENGTH)}…` : value;
  const isOneLine = key.file === origin.file && key.line === origin.line;
  return [
    `${style.bold(pathText([entity, ...path]))} = ${shown}`,
    row(exact ? "comes from" : "is made within", origin),
    ...(isOneLine ? [] : [row("and is set at", key)]),
  ].join("\n");
}

export async function explain(
  call: CommandCall<BuildInput>,
  sources: Sources,
  subject: string,
): Promise<CommandResult<ExplainDocument>> {
  const { json } = call.plugin;
  const { place } = sources;
  call.terminal.progress("Reading the sources");
  const { project } = await evaluateProject(call.plugin, await requestFor(call, sources));
  const [name = "", ...words] = subject.replaceAll(/\["?([^\]"]*)"?\]/g, ".$1").split(".");
  const entity = project.entities.find((candidate) => candidate.name === name);
  if (!entity)
    throw notFound(
      json,
      "the project",
      name,
      project.entities.map((other) => other.name),
    );

  const { path, value } = follow(json, entity, words);
  const { key, origin, exact } = await project.trace(name, path);
  call.terminal.progress(null);
  const data: ExplainDocument = {
    entity: name,
    type: entity.node.kind === "resource" ? entity.node.type : "output",
    path,
    value: notation(value),
    key: await sourceLine(place, key),
    origin: await sourceLine(place, origin),
    exact,
  };
  return { data, text: (style) => explanation(data, style) };
}
