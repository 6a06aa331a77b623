import type { Tree } from "chant-host/plugin";
import { joinPath, leadsOutside, pathGlob, readManifestText, selfAndAncestors } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { descendantsOf, parseXmlRoot } from "../../formats/xml.ts";
import type { XmlElement } from "../../formats/xml.ts";

export const PROJECT_FILE: RegExp = /\.\w+proj$/;
const IMPORTABLE = /\.(?:props|targets|\w*proj|projitems)$/;

interface Opened {
  readonly source: PackageManifest;
  readonly elements: readonly XmlElement[];
}

/** The files of a tree that MSBuild reads, each parsed once. */
export class BuildFiles {
  readonly tree: Tree;
  readonly projects: readonly string[];
  readonly #importable: readonly string[];
  readonly #opened = new Map<string, Promise<Opened | null>>();

  constructor(tree: Tree, projects: readonly string[], files: readonly string[]) {
    this.tree = tree;
    this.projects = projects;
    this.#importable = files.filter((path) => IMPORTABLE.test(path));
  }

  open(path: string): Promise<Opened | null> {
    const opening =
      this.#opened.get(path) ??
      readManifestText(this.tree, path).then((text) =>
        text === null
          ? null
          : { source: { path, text }, elements: descendantsOf(parseXmlRoot({ path, text }, "Project")) },
      );
    this.#opened.set(path, opening);
    return opening;
  }

  matching(glob: string): string[] {
    return this.#importable.filter(pathGlob(glob));
  }

  nearest(dir: string, name: string): string | undefined {
    if (leadsOutside(dir)) return undefined;
    return [...selfAndAncestors(dir)]
      .map((above) => joinPath(above, name))
      .find((path) => this.tree.typeOf(path) === "file");
  }
}
