import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf, resolveFrom } from "../../files/paths.ts";
import { attempt, unreadable } from "../../formats/readings.ts";
import { childrenOf, childText, descendantsOf } from "../../formats/xml.ts";
import type { XmlElement } from "../../formats/xml.ts";
import { pathsIn } from "./paths.ts";
import { Pom } from "./pom.ts";

const DEFAULT_PLUGIN_GROUP = "org.apache.maven.plugins";
/** These name an artifact without needing it. */
const NOT_NEEDS = new Set(["exclusion", "exclude", "relocation"]);

/** Where the group is not known, the artifact alone decides. */
function coordinatesOf(pom: Pom, group: string | undefined, artifact: string): string {
  const filled = pom.fill(group ?? "$");
  return `${filled.includes("$") ? "*" : filled}:${pom.fill(artifact)}`;
}

function isNeed(element: XmlElement): boolean {
  if (NOT_NEEDS.has(element.name) || childText(element, "artifactId") === undefined) return false;
  const holder = (element.parent as XmlElement).parent as XmlElement | null;
  // A managed dependency only sets a version, unless it takes in a BOM.
  return holder?.name !== "dependencyManagement" || childText(element, "scope") === "import";
}

function ancestorsOf({ parent }: XmlElement): XmlElement[] {
  return parent?.type === "element" ? [parent as XmlElement, ...ancestorsOf(parent as XmlElement)] : [];
}

/** Dependencies, the parent, BOMs, plugins and their dependencies, extensions, and whatever a plugin is told to fetch. */
function needOf(pom: Pom, element: XmlElement): Need {
  const group =
    childText(element, "groupId") ?? (element.name === "plugin" ? DEFAULT_PLUGIN_GROUP : undefined);
  const holder = ((element.parent as XmlElement).parent as XmlElement | null)?.name ?? "";
  const isShipped =
    element.name === "parent" || (["project", "profile"].includes(holder) && element.name === "dependency");
  // A plugin may fetch what its configuration names, or make it. Children get that only if they inherit the plugin.
  const around = ancestorsOf(element);
  const isSetting = around.some(({ name }) => name === "configuration");
  const isKeptFromChildren = around.map((above) => childText(above, "inherited")).find(Boolean) === "false";
  return {
    target: coordinatesOf(pom, group, childText(element, "artifactId") ?? ""),
    development: isSetting || !isShipped || childText(element, "scope") === "test",
    testOnly: isSetting && isKeptFromChildren,
    at: childrenOf(element, "artifactId")[0]?.start,
  };
}

function describe(pom: Pom): Package {
  const { manifest, root, parent, parentElement } = pom;
  const artifact = childText(root, "artifactId");
  if (artifact === undefined) throw unreadable(manifest, "it has no <artifactId>");
  const elements = descendantsOf(root);
  const needsNames = elements.filter(isNeed).map((element) => needOf(pom, element));
  const modules = elements.filter(
    ({ name, parent: list }) =>
      (name === "module" || name === "subproject") && (list as XmlElement).name === `${name}s`,
  );
  const globs = modules.map(({ text }) => text.trim().replace(/\/?[^/]*\.xml$/, "") || ".");
  const doubts = needsNames.filter(({ target, development }) => target.includes("${") && !development);
  const ancestors = [...pom.lineage]
    .slice(1)
    .map((above) => ({ target: `/${above.manifest.path}`, at: parentElement?.start }));
  return {
    name: coordinatesOf(pom, pom.group, artifact),
    aliases: [coordinatesOf(pom, undefined, artifact)],
    title: pom.fill(artifact),
    needsNames,
    needsPaths: parent ? [{ target: `/${parentOf(parent.manifest.path)}`, at: parentElement?.start }] : [],
    inputs: ancestors,
    mentions: pathsIn(pom),
    gathers: globs.length === 0 ? undefined : { label: "the Maven reactor", globs },
    codeless: childText(root, "packaging") === "pom" && globs.length > 0,
    doubts:
      doubts.length === 0
        ? undefined
        : doubts.map(({ target, at }) =>
            unreadable(manifest, `nothing here sets the property in ${target}`, at),
          ),
  };
}

/** The parent is at `relativePath` if the artifact there is the right one, and otherwise wherever that artifact is. */
function linkParents(poms: readonly Pom[]): void {
  const byPath = new Map(poms.map((pom) => [pom.manifest.path, pom]));
  const byName = new Map(poms.map((pom) => [`${pom.group}:${childText(pom.root, "artifactId")}`, pom]));
  for (const pom of poms.filter(({ parentElement }) => parentElement)) {
    const [group, artifact, written] = ["groupId", "artifactId", "relativePath"].map((key) =>
      childText(pom.parentElement, key),
    );
    const path = resolveFrom(pom.manifest.path, written ?? "..");
    const near = byPath.get(path) ?? byPath.get(resolveFrom(`${path}/pom.xml`, "pom.xml"));
    const isRight =
      near && near !== pom && (artifact === undefined || artifact === childText(near.root, "artifactId"));
    const named = byName.get(`${group}:${artifact}`);
    // Fixtures share names, so a parent that is found by name must be no deeper in the tree.
    const isPlausible = named && named.manifest.path.split("/").length <= pom.manifest.path.split("/").length;
    pom.parent = isRight ? near : isPlausible ? named : undefined;
  }
}

export default function readPoms(manifests: readonly PackageManifest[]): Reading[] {
  const poms = manifests.map((manifest) => attempt(() => new Pom(manifest)));
  linkParents(poms.filter((pom) => pom instanceof Pom));
  return poms.map((pom) => (pom instanceof Pom ? attempt(() => describe(pom)) : pom));
}
