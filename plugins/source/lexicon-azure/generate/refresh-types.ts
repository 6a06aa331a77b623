/** Rewrites `types.json` and `results.json`. Give it the directory of a Bicep installation that holds `Azure.Bicep.Types.Az.dll`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { typeFiles } from "./bicep-types.ts";
import type { TypeFile, TypeNode } from "./bicep-types.ts";
import { OWN_VERSIONS, PROVIDERS } from "./providers.ts";
import { Reducer } from "./reduce.ts";
import { ResultReducer } from "./results.ts";

const READ_ONLY = 1;
const GROUP_OR_EXTENSION_SCOPE = 8 | 16;

interface Dated {
  /** What follows the provider, such as `servers/databases`. */
  readonly path: string;
  readonly version: string;
  readonly file: TypeFile;
  readonly node: TypeNode;
}

function isDeployable({ flags = 0, scopeType = 0 }: TypeNode): boolean {
  return !(flags & READ_ONLY) && (scopeType === 0 || (scopeType & GROUP_OR_EXTENSION_SCOPE) !== 0);
}

/** Every version of each type, by its name in lower case, since the spelling varies between versions. */
function readVersions(directory: string): Map<string, Dated[]> {
  const wanted = Object.keys(PROVIDERS).map((provider) => `microsoft.${provider.toLowerCase()}`);
  const versions = new Map<string, Dated[]>();
  for (const file of typeFiles(join(directory, "Azure.Bicep.Types.Az.dll"))) {
    for (const node of file.filter(({ $type }) => $type === "ResourceType")) {
      const [, provider = "", path = "", version = ""] = /^(.*?)\/(.*)@(.*)$/.exec(node.name ?? "") ?? [];
      if (!wanted.includes(provider.toLowerCase()) || !isDeployable(node)) continue;
      const key = `${provider}/${path}`.toLowerCase();
      versions.set(key, [...(versions.get(key) ?? []), { path, version, file, node }]);
    }
  }
  return versions;
}

/** The provider's version, else the last stable one before it, else the newest. */
function choose(provider: string, all: readonly Dated[]): Dated[] {
  const newestFirst = all.toSorted((a, b) => b.version.localeCompare(a.version, "en"));
  const stable = newestFirst.filter(({ version }) => /^[\d-]+$/.test(version));
  const at = (wanted: string): Dated | undefined => all.find(({ version }) => version === wanted);
  const own = OWN_VERSIONS[`Microsoft.${provider}/${newestFirst[0]?.path}`];
  if (own) return own.flatMap((version) => at(version) ?? []);
  const date = PROVIDERS[provider] as string;
  return [at(date) ?? stable.find(({ version }) => version < date) ?? stable[0] ?? (newestFirst[0] as Dated)];
}

function lines(table: object): string {
  const entries = Object.entries(table).map(
    ([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`,
  );
  return `{\n${entries.join(",\n")}\n}`;
}

const [directory] = process.argv.slice(2);
if (directory === undefined) throw new Error("give the directory that holds Azure.Bicep.Types.Az.dll");
const versions = readVersions(directory);

const results: Record<string, ResultReducer> = {};
const tables = Object.keys(PROVIDERS).map((provider) => {
  const reducer = new Reducer();
  const answers = (results[provider] = new ResultReducer());
  const keys = [...versions.keys()].filter((key) => key.startsWith(`microsoft.${provider.toLowerCase()}/`));
  const resources = keys.sort().map((key) => {
    const chosen = choose(provider, versions.get(key) ?? []);
    const schemas = chosen.map(({ version, file, node }) => [version, reducer.resource(file, node)]);
    const [usual] = chosen as [Dated];
    const type = `Microsoft.${provider}/${usual.path}`;
    answers.add(type, usual.file, usual.node);
    return [type, Object.fromEntries(schemas)];
  });
  return `"${provider}":{"resources":${lines(Object.fromEntries(resources))},"records":${lines(reducer.records)}}`;
});
writeFileSync(join(import.meta.dirname, "types.json"), `{\n${tables.join(",\n")}\n}\n`);
writeFileSync(join(import.meta.dirname, "results.json"), `${lines(results)}\n`);
