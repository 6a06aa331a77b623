import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import { isWithin, joinPath } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { nearestAbove } from "../../formats/readings.ts";
import { ToxEnvironments } from "./tox-environments.ts";
import { toxOptionsIn } from "./tox-options.ts";

const INSTALLS = /\bpip3? +install\s(.*)/;
const ARGUMENT = /(?:-[erc]\s*)?[^\s"']+/g;
export const RUNS_TESTS = /(?:\b|py|unit|s)tests?\b|\b(?:nose|behave|coverage)/;

/** What an environment installs, as lines of a requirements file. */
function requirementsOf(tox: ToxEnvironments, environment: string): string[] {
  const commands = ["commandspre", "commands"].flatMap((key) => tox.setting(environment, key));
  const installed = commands.flatMap((line) => INSTALLS.exec(line)?.[1]?.match(ARGUMENT) ?? []);
  return [...tox.setting(environment, "deps"), ...installed];
}

/** The paths where an environment works and tests. A linter's are left out, as it is often given every project. */
function placesOf(tox: ToxEnvironments, environment: string, dir: string): string[] {
  const start = joinPath(dir, tox.setting(environment, "changedir").at(-1) ?? ".");
  const commands = tox.setting(environment, "commands");
  const tests = commands.filter((line) => RUNS_TESTS.test(line) && !INSTALLS.test(line));
  const words = tests.flatMap((line) => line.replaceAll(/::\S*/g, "").match(/[^\s"']+/g) ?? []);
  return [start, ...words.flatMap((word) => [joinPath(start, word), joinPath(dir, word)])];
}

/** The projects that an environment is named after. `test-sdk-json` speaks of `sdk-json`, and not of `sdk`. */
export function namedBy(environment: string, projects: readonly string[]): string[] {
  const wordsOf = (path: string): string => `-${posix.basename(path).replaceAll("_", "-")}-`;
  const named = projects.filter((project) => wordsOf(environment).includes(wordsOf(project)));
  const isPartOf = (words: string, longer: string): boolean => longer !== words && longer.includes(words);
  return named.filter((project) => !named.some((other) => isPartOf(wordsOf(project), wordsOf(other))));
}

/**
 * By a project's directory, what tox installs to test it. One file often has an environment for each project of a
 * repository. `projects` has the directory of each.
 */
export function requirementsByProject(
  manifest: PackageManifest,
  tree: Tree,
  projects: ReadonlyMap<string, string>,
): Map<string, Set<string>> {
  const dir = parentOf(manifest.path);
  const tox = new ToxEnvironments(toxOptionsIn(manifest));
  const othersAt = (place: string): string[] => {
    const project = nearestAbove(projects, `${place}/.`) ?? dir;
    return project !== dir && !place.startsWith("..") && tree.typeOf(place) !== null ? [project] : [];
  };
  const byProject = new Map<string, Set<string>>();
  const inner = tox.names.size === 0 ? [] : [...projects.keys()].filter((project) => isWithin(project, dir));
  for (const environment of tox.names) {
    const tested = placesOf(tox, environment, dir).flatMap(othersAt);
    const named = tested.length > 0 ? [] : namedBy(environment, inner);
    const requirements = requirementsOf(tox, environment);
    for (const project of [dir, ...tested, ...named])
      byProject.set(project, new Set([...(byProject.get(project) ?? []), ...requirements]));
  }
  return byProject;
}
