import { posix } from "node:path";
import type { Fold } from "chant-host/contracts/fold";
import type { Reason } from "chant-host/contracts/records";
import { isJsonObject, messageOf } from "chant-host/plugin";
import type { Json, JsonObject, Plugin, Tree } from "chant-host/plugin";
import { leadsOutside, objectIn, objectsIn, textIn, textsIn } from "chant-host/plugin-kit";
import { trailerValues } from "chant-host/plugin-kit/git";
import type { Commit } from "../history/commits.ts";
import type { Services } from "../services.ts";
import type { Source } from "./sources.ts";

export const ENTITY_KINDS = ["unit", "contract", "evidence"] as const;

/** Something outside git that a commit is tied to. */
export interface Entity {
  readonly kind: (typeof ENTITY_KINDS)[number];
  readonly ref: string;
  readonly data: JsonObject;
}

/** What one kind file says of one commit. */
export interface Join {
  readonly plugin: string;
  readonly entities: readonly Entity[];
  /** The trailers that claim who wrote the commit. */
  readonly authorship: readonly string[];
  readonly findings: readonly (Reason & { readonly refs: readonly string[] })[];
}

export interface Joins {
  readonly byCommit: ReadonlyMap<Commit, readonly Join[]>;
  readonly failures: readonly Reason[];
}

/** A join's paths come from commit messages, so they must stay inside the workspace. */
function typeInside(tree: Tree, path: Json | undefined): string | null {
  if (typeof path !== "string" || posix.isAbsolute(path) || leadsOutside(posix.normalize(path))) return null;
  return tree.typeOf(path);
}

async function joinByData(
  plugin: Plugin,
  tree: Tree,
  joins: JsonObject,
  commit: Commit,
): Promise<JsonObject> {
  const { json } = plugin;
  const entitiesOf = (kind: Entity["kind"]): Promise<JsonObject>[] =>
    trailerValues(commit, textIn(objectIn(joins, "trailers"), kind) ?? "").map(async (id) => {
      const path = textIn(objectIn(joins, "records"), kind)?.replaceAll("{id}", () => id) ?? "";
      const stored =
        typeInside(tree, path) === "file"
          ? await json.read(tree, path, { code: "intent-plugin-failed" })
          : null;
      return { ...(isJsonObject(stored?.value) ? stored.value : {}), id };
    });
  const [unit, contract, evidence] = await Promise.all(
    ENTITY_KINDS.map((kind) => Promise.all(entitiesOf(kind))),
  );
  return { unit, contract, evidence, authorship: joins.authorship };
}

async function joinByFunction(
  fold: Fold | null,
  tree: Tree,
  file: string,
  commits: readonly Commit[],
): Promise<unknown[]> {
  const helpers = {
    read: async (path: Json) => (typeInside(tree, path) === "file" ? tree.readText(String(path)) : undefined),
    list: (dir: Json) =>
      typeInside(tree, dir) === "directory"
        ? tree
            .list(String(dir))
            .map(({ name }) => posix.join(String(dir), name))
            .sort()
        : undefined,
  };
  const calls = commits.map(({ sha, subject, body, author, date, trailers }) => ({
    args: [{ sha, subject, body, author, date, trailers }],
    helpers,
  }));
  return (await fold?.callExport(tree, file, "commitJoins", calls)) ?? [];
}

function joinOf(name: string, commit: Commit, answer: unknown): Join {
  const fields = isJsonObject(answer) ? answer : {};
  const entities = ENTITY_KINDS.flatMap((kind) =>
    objectsIn(fields, kind).map(({ id, ...data }) => {
      if (typeof id !== "string") throw new Error(`a ${kind} has no id`);
      return { kind, ref: id, data };
    }),
  );
  const findings = objectsIn(fields, "findings").map((finding) => {
    const code = textIn(finding, "code");
    if (!code?.startsWith(`plugin:${name}:`))
      throw new Error(`the finding code ${code} doesn't start with plugin:${name}:`);
    return { code, message: textIn(finding, "message") ?? "", refs: textsIn(finding, "refs") };
  });
  const authorship = textsIn(fields, "authorship").filter((key) => trailerValues(commit, key).length > 0);
  return { plugin: name, entities, authorship, findings };
}

/** A join that fails is reported, and the others still run. */
export async function joinCommits(
  { plugin, fold }: Services,
  tree: Tree,
  sources: readonly Source[],
  commits: readonly Commit[],
): Promise<Joins> {
  const byCommit = new Map(commits.map((commit): [Commit, Join[]] => [commit, []]));
  const failures: Reason[] = [];
  for (const { file, name, joins } of sources) {
    if (joins === null || commits.length === 0) continue;
    try {
      const answers =
        joins === "function"
          ? await joinByFunction(fold, tree, file, commits)
          : await Promise.all(commits.map((commit) => joinByData(plugin, tree, joins, commit)));
      commits.forEach((commit, index) => byCommit.get(commit)?.push(joinOf(name, commit, answers[index])));
    } catch (error) {
      failures.push({
        code: "intent-plugin-failed",
        message: `commitJoins of ${file} failed: ${messageOf(error)}`,
      });
    }
  }
  return { byCommit, failures };
}
