import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import { isWithin, joinPath, leadsOutside } from "chant-host/plugin-kit";
import { nearestAbove } from "../../formats/readings.ts";
import { namedBy, RUNS_TESTS } from "./tox.ts";

/** A session of nox or an environment of Hatch, by the strings that it spells out. */
export interface Session {
  readonly name: string;
  readonly installs: readonly string[];
  /** The others, such as its commands. */
  readonly works: readonly string[];
  /** It computes the directory that it works in. */
  readonly mayRoam?: boolean;
}

const REQUIREMENTS_FILE = /\.(?:txt|in)$/;

/** Each up to its first part that is filled in or matched, so that `packages/{name}` stands for all of `packages`. */
function wordsIn(text: string): string[] {
  const words = text.replaceAll(/\{root(?::\w+)?\}/g, ".").replaceAll(/\{args:?([^}]*)\}/g, "$1");
  return words.split(/[\s="']+/).map((word) => word.replace(/[^/]*[{*%].*|(?:::|\[).*/, ""));
}

/** By a project's directory, what the sessions of a file in `dir` may install for it, as lines of a requirements file. */
export function installsByProject(
  sessions: readonly Session[],
  dir: string,
  tree: Tree,
  projects: ReadonlyMap<string, string>,
): Map<string, Set<string>> {
  const byProject = new Map<string, Set<string>>();
  if (sessions.length === 0) return byProject;
  const inner = [...projects.keys()].filter((project) => project !== dir && isWithin(project, dir));

  /** The project that holds a path, or those that it holds, and any whose directory has that name. */
  function projectsAt(word: string): string[] {
    const place = posix.join(dir, word, ".");
    const namesakes = inner.filter((project) => posix.basename(project) === word);
    if (place === dir || leadsOutside(place) || tree.typeOf(place) === null) return namesakes;
    const around = nearestAbove(projects, `${place}/.`) ?? dir;
    const held = around === place ? [] : inner.filter((project) => isWithin(project, place));
    return [around, ...held, ...namesakes];
  }

  function linesFor(word: string): string[] {
    if (REQUIREMENTS_FILE.test(word)) return leadsOutside(joinPath(dir, word)) ? [] : [`-r ${word}`];
    const others = projectsAt(word).filter((project) => project !== dir);
    return [word, ...others.map((project) => `./${posix.relative(`/${dir}`, `/${project}`)}`)];
  }

  for (const { name, installs, works, mayRoam } of sessions) {
    const lines = installs.flatMap(wordsIn).filter(Boolean).flatMap(linesFor);
    const named = [...works.flatMap(wordsIn).flatMap(projectsAt), ...namedBy(name, inner)];
    // Tests that are given no known place may be those of any project below.
    const isEverywhere =
      (mayRoam || named.length === 0) &&
      [name.replaceAll("_", "-"), ...works].some((text) => RUNS_TESTS.test(text));
    for (const project of new Set([dir, ...(isEverywhere ? inner : named)]))
      byProject.set(project, new Set([...(byProject.get(project) ?? []), ...lines]));
  }
  return byProject;
}
