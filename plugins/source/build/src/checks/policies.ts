import { nodeOf, policyFiles } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { Json, Location, Plugin } from "chant-host/plugin";
import { relocating, shownPath } from "chant-host/plugin-kit";
import type { LexiconOutput, LocatedProblem, Problem } from "../../contract.ts";
import type { BuildRequest, Evaluated } from "../project/evaluate.ts";
import { textOf } from "../project/format.ts";
import type { PolicyInput, PolicyResult } from "./policy-driver.ts";
import type { Findings } from "./run.ts";

interface Built {
  readonly outputs: ReadonlyMap<string, LexiconOutput>;
  readonly env: string | undefined;
}

/** A value as JSON. A reference is named, and not followed. */
function dataOf(value: unknown): unknown {
  const node = nodeOf(value);
  if (node?.kind === "property") return dataOf(node.props);
  if (node?.kind === "attribute") return { entity: node.target.name, attribute: node.attribute };
  if (node?.kind === "intrinsic") return { intrinsic: node.name, args: dataOf(node.args) };
  if (node?.kind === "resource") return node.name === null ? dataOf(node.props) : { entity: node.name };
  if (Array.isArray(value)) return value.map(dataOf);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, dataOf(member)]));
}

function inputOf({ outputs, env }: Built, { project }: Evaluated): PolicyInput {
  return {
    env,
    sourceFileCount: project.decisions.length,
    outputs: [...outputs].map(([lexicon, output]) => {
      const { files = {} } = output;
      return [lexicon, Object.keys(files).length > 0 ? { primary: textOf(output), files } : textOf(output)];
    }),
    entities: project.entities.flatMap(({ name, node }) =>
      node.kind === "resource"
        ? [[name, { lexicon: node.lexicon, entityType: node.type, props: dataOf(node.props) }]]
        : [],
    ),
  };
}

export async function runPolicies(
  plugin: Plugin,
  built: Built,
  evaluated: Evaluated,
  { fold, place, onOutput }: BuildRequest,
): Promise<Findings> {
  const { config, project } = evaluated;
  const files = policyFiles(config);
  const startOf = (file: string): Location => ({ file: shownPath(place, file), line: 1, column: 1 });
  const absent = files.find((file) => !place.tree.typeOf(file));
  if (absent !== undefined) {
    throw new ChantError("source-missing", `there is no policy file ${shownPath(place, absent)}`, {
      location: startOf(config.file ?? ""),
      remedy: "Correct lint.policies. Its paths are from the config's directory.",
    });
  }

  const entry = await plugin.moduleFile("./src/checks/policy-driver.ts");
  const input = inputOf(built, evaluated) as unknown as Json;
  const driven = fold.drive(place.tree, files, { entry, input, dir: config.dir, onOutput });
  const results = (await relocating(place, driven)) as PolicyResult[];

  const names = new Set(project.entities.map(({ name }) => name));
  const problems: Problem[] = [];
  const located: LocatedProblem[] = [];
  for (const { file, code, severity, message, remedy, entity } of results) {
    if (entity !== undefined && names.has(entity))
      problems.push({ entity, path: [], code, severity, message, remedy });
    else located.push({ ...startOf(files[file] ?? ""), ruleId: code, severity, message, remedy, entity });
  }
  return { problems, located };
}
