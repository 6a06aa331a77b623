import { groupBy, isWithin, leadsOutside, selfAndAncestors, subtreeGlob } from "chant-host/plugin-kit";
import type { Edge, Input, PackageNode } from "../../contract.ts";
import { stemOf } from "../files/paths.ts";
import type { Nodes } from "./nodes.ts";

/** The name that the inputs of symbolic links go by, in place of an ecosystem's. */
const SYMLINK = "symlink";

/** A package reads whatever its symbolic links lead to. */
export function* linkedInputs(nodes: Nodes, links: ReadonlyMap<string, string>): Generator<Input> {
  for (const [file, path] of links) {
    const from = nodes.nearest(file);
    // A link to a directory above it is a fixture's way to its own project.
    if (!from || leadsOutside(path) || isWithin(file, path) || nodes.nearest(path) === from) continue;
    yield {
      type: "input",
      from,
      path,
      ecosystem: SYMLINK,
      file,
      location: () => ({ file, line: 1, column: 1 }),
    };
  }
}

/** Who reads which files. */
export class Inputs {
  readonly #all: readonly Input[];
  /** By the directory above any wildcard, and then by glob, so that a path meets few globs, each once. */
  readonly #byStem: Map<string, { matches(path: string): boolean; inputs: Input[] }[]>;

  constructor(inputs: readonly Input[]) {
    this.#all = inputs;
    const globs = [...groupBy(inputs, ({ path }) => path)].map(([glob, group]) => ({
      stem: stemOf(glob),
      matches: glob === "." ? () => true : subtreeGlob(glob),
      inputs: group,
    }));
    this.#byStem = groupBy(globs, ({ stem }) => stem);
  }

  readersOf(path: string): Input[] {
    if (this.#all.length === 0) return [];
    const globs = [...selfAndAncestors(path)].flatMap((stem) => this.#byStem.get(stem) ?? []);
    return globs.flatMap(({ matches, inputs }) => (matches(path) ? inputs : []));
  }

  /** Those that read something inside a directory. */
  readersWithin(dir: string): Input[] {
    return this.#all.filter(({ path }) => path.startsWith(`${dir}/`));
  }

  /** An edge from each reader to every package that holds something which it reads. */
  edges(nodes: Nodes, files: readonly string[]): Edge[] {
    const holders = new Map(this.#all.map((input) => [input, new Set<PackageNode | undefined>()]));
    for (const file of this.#all.length > 0 ? files : []) {
      for (const input of this.readersOf(file)) holders.get(input)?.add(nodes.nearest(file));
    }
    return [...holders].flatMap(([input, found]) => {
      const { type, from, ecosystem, file, testOnly = false } = input;
      const others = [...found].filter(
        (to): to is PackageNode => !!to && to !== from && !nodes.isCatchAll(to),
      );
      return others.map((to) => ({
        type,
        from,
        to,
        ecosystem,
        file,
        development: testOnly,
        location: () => input.location(),
      }));
    });
  }
}
