import type { PackageManifest } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { childrenOf, childText, expand, parseXmlRoot } from "../../formats/xml.ts";
import type { XmlElement } from "../../formats/xml.ts";

const PROPERTY = /\$\{([^}]+)\}/g;
const OWN_DIRECTORY = /^(?:project\.|pom\.)?basedir$/;
const PARENT_DIRECTORY = /^(?:project\.)?parent\.basedir$/;
const ROOT_DIRECTORY =
  /^(?:maven\.multiModuleProjectDirectory|(?:session|project)\.(?:root|executionRoot|top)Directory)$/;

/** A project with its parents. A directory's property fills to a path from the tree's root, with a first slash. */
export class Pom {
  readonly manifest: PackageManifest;
  readonly root: XmlElement;
  readonly parentElement: XmlElement | undefined;
  parent: Pom | undefined;

  constructor(manifest: PackageManifest) {
    this.manifest = manifest;
    this.root = parseXmlRoot(manifest, "project");
    [this.parentElement] = childrenOf(this.root, "parent");
  }

  /** Itself and its parents in the tree, the nearest first. */
  get lineage(): Set<Pom> {
    const lineage = new Set<Pom>([this]);
    for (const { parent } of lineage) if (parent) lineage.add(parent);
    return lineage;
  }

  get group(): string | undefined {
    const groups = [...this.lineage].flatMap(({ root, parentElement }) => [root, parentElement]);
    return groups.map((element) => childText(element, "groupId")).find(Boolean);
  }

  fill(text: string): string {
    return text.includes("$") ? expand(text, PROPERTY, (name) => this.#property(name)) : text;
  }

  #property(name: string): string | undefined {
    if (OWN_DIRECTORY.test(name)) return `/${parentOf(this.manifest.path)}`;
    if (PARENT_DIRECTORY.test(name)) return this.parent && `/${parentOf(this.parent.manifest.path)}`;
    if (ROOT_DIRECTORY.test(name)) return `/${parentOf([...this.lineage].at(-1)?.manifest.path ?? ".")}`;
    const [, ofParent, key] = /^(?:project\.|pom\.)?(parent\.)?(groupId|artifactId)$/.exec(name) ?? [];
    if (key === "groupId" && !ofParent) return this.group;
    if (key) return childText(ofParent ? this.parentElement : this.root, key);
    const values = [...this.lineage].map(({ root }) => childText(childrenOf(root, "properties")[0], name));
    return values.find((value) => value !== undefined);
  }
}
