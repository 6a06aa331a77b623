import { isChantError } from "chant-host/plugin";
import type { ChantError, Contribution, Plugin, Tree } from "chant-host/plugin";
import { pathGlob } from "chant-host/plugin-kit";
import { ecosystemPoint } from "../../contract.ts";
import type {
  Description,
  Ecosystem,
  EcosystemFiles,
  Package,
  PackageManifest,
  Reading,
} from "../../contract.ts";
import type { Workspace } from "chant-host/plugin";
import { endingIn } from "../files/paths.ts";

export const INSTALLED = /(?:^|\/)(?:node_modules|\.terraform|\.venv)\//;

/** A tree's manifests. A deleted one has no text. */
export interface ManifestSource {
  readonly tree: Tree;
  readonly files: readonly string[];
  read(path: string): Promise<string | null>;
}

/** A contribution to the extension point, with its globs compiled. */
export class KnownEcosystem {
  readonly name: string;
  readonly family: string;
  readonly standalone: boolean;
  /** The last segments of its globs. */
  readonly manifestNames: readonly string[];
  readonly manifests: RegExp;
  readonly lockfiles: RegExp;
  readonly sources: readonly string[];
  #sourceTests: ((path: string) => boolean)[] | undefined;
  readonly #names: RegExp;
  readonly #contribution: Contribution<Ecosystem>;

  constructor(contribution: Contribution<Ecosystem>) {
    const data = contribution.data as unknown as EcosystemFiles;
    this.name = contribution.name;
    this.family = data.family ?? contribution.name;
    this.standalone = data.standalone ?? false;
    this.manifests = endingIn([data.manifest].flat());
    this.manifestNames = [data.manifest].flat().map((glob) => glob.slice(glob.lastIndexOf("/") + 1));
    this.#names = endingIn(this.manifestNames);
    this.lockfiles = endingIn(data.lockfiles ?? []);
    this.sources = data.sources ?? [];
    this.#contribution = contribution;
  }

  /** Whether its tools build the file at this path within a package. */
  isSource(path: string): boolean {
    return (this.#sourceTests ??= this.sources.map(pathGlob)).some((matches) => matches(path));
  }

  mayTake(fileName: string): boolean {
    return this.#names.test(fileName);
  }

  /** Describes the packages of its manifests. One that can't be read gives a package that is all doubt. */
  async describe(paths: readonly string[], source: ManifestSource): Promise<Description[]> {
    if (paths.length === 0) return [];
    const descriptions: Description[] = [];
    const add = (manifest: PackageManifest, reading: Reading): void => {
      for (const found of packagesOf(reading))
        descriptions.push({ ecosystem: this.name, manifest, package: found });
    };

    const manifests: PackageManifest[] = [];
    const texts = await Promise.allSettled(paths.map((path) => source.read(path)));
    texts.forEach((outcome, index) => {
      const path = paths[index] as string;
      if (outcome.status === "rejected") add({ path, text: "" }, asDoubt(outcome.reason));
      else if (outcome.value !== null) manifests.push({ path, text: outcome.value });
    });

    const read = await this.#contribution.load();
    let readings: readonly Reading[];
    try {
      readings = await read(manifests, source.tree, source.files);
    } catch (error) {
      readings = manifests.map(() => asDoubt(error));
    }
    manifests.forEach((manifest, index) => add(manifest, readings[index] ?? []));
    return descriptions;
  }
}

/** Only a fault of the input is a doubt. A plugin's crash stops the command. */
export function asDoubt(error: unknown): ChantError {
  if (!isChantError(error) || error.code === "plugin-failed" || error.code === "git-failed") throw error;
  return error;
}

function packagesOf(reading: Reading): readonly Package[] {
  if (reading instanceof Error) return [{ name: null, needsNames: [], needsPaths: [], doubts: [reading] }];
  return "needsNames" in reading ? [reading] : reading;
}

export function knownEcosystems(plugin: Plugin, workspace: Workspace): KnownEcosystem[] {
  const contributions = plugin.contributions(ecosystemPoint, { workspace }).filter(({ applies }) => applies);
  return contributions.map((contribution) => new KnownEcosystem(contribution));
}

/** The manifests of each ecosystem. Most files of a repository share their names, so each name is judged once. */
function candidatesAmong(
  paths: readonly string[],
  ecosystems: readonly KnownEcosystem[],
): Map<KnownEcosystem, string[]> {
  const candidates = new Map(ecosystems.map((ecosystem): [KnownEcosystem, string[]] => [ecosystem, []]));
  const anyName = endingIn(ecosystems.flatMap(({ manifestNames }) => manifestNames));
  const byName = new Map<string, readonly KnownEcosystem[]>();
  for (const path of paths) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    let takers = byName.get(name);
    if (!takers)
      byName.set(name, (takers = anyName.test(name) ? ecosystems.filter((item) => item.mayTake(name)) : []));
    for (const taker of takers)
      if (taker.manifests.test(path) && !INSTALLED.test(path)) candidates.get(taker)?.push(path);
  }
  return candidates;
}

/** Describes the packages of every ecosystem whose manifests are among the paths. */
export async function describeAll(
  ecosystems: readonly KnownEcosystem[],
  paths: readonly string[],
  source: ManifestSource,
): Promise<Description[]> {
  const candidates = candidatesAmong(paths, ecosystems);
  const described = await Promise.all(
    ecosystems.map((ecosystem) => ecosystem.describe(candidates.get(ecosystem) ?? [], source)),
  );
  return ([] as Description[]).concat(...described);
}
