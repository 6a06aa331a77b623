/** What the modules of a go.work get from each other without asking in their go.mod. */
import type { Tree } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import type { Need } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import type { GoFile } from "./directives.ts";

const IMPORT = /^(?:import\s+|\s+)(?:[\w.]+\s+)?"([^"\n]+)"/gm;
const FIRST_DECLARATION = /^(?:func|type|var|const)\b/m;

export class GoWorkspace {
  /**
   * All its modules are built from one list of versions, which each go.mod in it helps to settle. What a version brings
   * with it is not in the repository, so a change to any of them may reach any module that uses one from outside.
   */
  readonly settings: readonly string[];
  /** A `replace` holds for every module, whichever file states it. */
  readonly replacements: GoFile["replacements"];
  /** The names of its modules. */
  readonly modules: ReadonlySet<string | null>;
  readonly #names: Set<string | null>;
  readonly #sources: ReadonlyMap<string | undefined, string[]>;

  /** Both maps are by a module's directory. */
  constructor(
    work: GoFile,
    used: ReadonlyMap<string, GoFile>,
    sources: ReadonlyMap<string | undefined, string[]>,
  ) {
    const names = new Set([...used.values()].map(({ module }) => module));
    const stated = [...used.values()].flatMap(({ replacements }) => replacements);
    const all = [...work.replacements, ...stated.filter(([replaced]) => !names.has(replaced))];
    this.replacements = [...new Map(all.map((pair) => [pair.join(" "), pair])).values()];
    const local = this.replacements.filter(([, target]) => target.startsWith("/"));
    const dirs = [...used.keys(), ...local.map(([, target]) => target.slice(1))];
    this.settings = dirs.map((dir) => joinPath(dir, "go.mod"));
    this.#names = new Set([...names, ...local.map(([replaced]) => replaced)]);
    this.modules = names;
    this.#sources = sources;
  }

  /** The modules here that a module's sources import, and the packages from outside. */
  async importedBy(tree: Tree, dir: string): Promise<Need[]> {
    const needs = new Map<string, Need>();
    for (const path of this.#sources.get(dir) ?? []) {
      const text = String((await tree.readBytes(path).catch(() => null)) ?? "");
      const head = text.slice(0, FIRST_DECLARATION.exec(text)?.index);
      for (const { 1: imported = "", index: at } of head.matchAll(IMPORT)) {
        let target = imported;
        while (target !== "." && !this.#names.has(target)) target = parentOf(target);
        // Only the standard library's paths have no dot in their first part.
        if (target === "." && /^[^/]*\./.test(imported)) target = imported;
        const development = path.endsWith("_test.go");
        if (target !== "." && (needs.get(target)?.development ?? true))
          needs.set(target, { target, development, source: { path, text: head }, at: at + 1 });
      }
    }
    return [...needs.values()];
  }
}
