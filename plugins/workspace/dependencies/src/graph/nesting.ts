import { oncePer, pathGlob } from "chant-host/plugin-kit";
import type { DependencyGraph, Description, PackageNode } from "../../contract.ts";
import { below, parentOf, resolveFrom, stemOf } from "../files/paths.ts";
import type { KnownEcosystem } from "./ecosystems.ts";
import type { Nodes } from "./nodes.ts";

const ASIDE = new RegExp(
  "(?:^|/)(?:\\.[^/]+|__\\w+__|tests?|testsuite|test-?data|e2e|spec|its?|fixtures?|templates?(?:-[^/]+)?|" +
    "examples?|samples?|demos?|playgrounds?|docs?|benches|benchmarks?|vendor|third_party)(?:/|$)",
);

const HIDDEN = /(?:^|\/)\.[^./]/;

type Listing = ReturnType<DependencyGraph["listingOf"]>;

/** The packages that one manifest lists as its workspace. */
class Gathering {
  readonly node: PackageNode;
  readonly ecosystem: string;
  readonly label: string;
  readonly includes: (dir: string) => boolean;
  readonly excludes: (dir: string) => boolean;

  constructor(node: PackageNode, { ecosystem, manifest, package: { gathers } }: Description) {
    const globs = gathers?.globs ?? [];
    const matcher = (written: readonly string[]): ((dir: string) => boolean) => {
      const resolved = written.map((glob) => resolveFrom(manifest.path, glob));
      const plain = new Set(resolved);
      const patterns = resolved.filter((glob) => stemOf(glob) !== glob).map(pathGlob);
      return (dir) => plain.has(dir) || patterns.some((matches) => matches(dir));
    };
    this.node = node;
    this.ecosystem = ecosystem;
    this.label = gathers?.label ?? "";
    const listed = globs.filter((glob) => !glob.startsWith("!"));
    const [byAny, byHidden] = [matcher(listed), matcher(listed.filter((glob) => HIDDEN.test(glob)))];
    this.includes = (dir) =>
      byAny(dir) && (!gathers?.skipsHidden || !HIDDEN.test(below(node.dir, dir)) || byHidden(dir));
    this.excludes = matcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  }
}

/** How a package stands to those around it: a neighbour that is built alone, a part of them, or a fixture. */
export class Nesting {
  readonly #nodes: Nodes;
  readonly #ecosystems: ReadonlyMap<string, KnownEcosystem>;
  #gatherings: Gathering[] | undefined;

  constructor(nodes: Nodes, ecosystems: readonly KnownEcosystem[]) {
    this.#nodes = nodes;
    this.#ecosystems = new Map(ecosystems.map((ecosystem) => [ecosystem.name, ecosystem]));
  }

  ecosystemOf({ ecosystem }: Description): KnownEcosystem {
    return this.#ecosystems.get(ecosystem) as KnownEcosystem;
  }

  readonly listingOf: (node: PackageNode) => Listing = oncePer((node: PackageNode) => {
    const gatherings = this.#allGatherings().filter(
      (gathering) =>
        gathering.node !== node &&
        node.descriptions.some(({ ecosystem }) => ecosystem === gathering.ecosystem),
    );
    const listing = gatherings.find(({ includes, excludes }) => includes(node.dir) && !excludes(node.dir));
    if (listing) return { listedBy: listing.label };
    return { excludedBy: gatherings.find(({ excludes }) => excludes(node.dir))?.label };
  });

  /** Whether it is a member, or some workspace lists it. */
  isListed(node: PackageNode): boolean {
    return this.#nodes.isTop(node) || this.listingOf(node).listedBy !== undefined;
  }

  /** A fixture, an example or the like. Its name means nothing to others, and its needs are its member's tests'. */
  isAside(node: PackageNode): boolean {
    return this.#liesAside(node) && !this.isListed(node);
  }

  /** Whether a fault in its manifests may be meant. Workspaces often list all that is below their tests. */
  mayBeBroken(node: PackageNode): boolean {
    if (this.#nodes.isTop(node) || !ASIDE.test(node.dir)) return false;
    return !this.isListed(node) || node.descriptions.some((found) => !found.package.doubts);
  }

  /** The packages that a file in this one is part of, itself first. */
  readonly holdersOf: (node: PackageNode) => readonly PackageNode[] = oncePer((node: PackageNode) => {
    const holders = [node];
    const settled = new Set<string>();
    for (let inner = node, outer; (outer = this.#nodes.around(inner)); inner = outer) {
      for (const { family, standalone } of inner.descriptions.map((found) => this.ecosystemOf(found))) {
        if (standalone || this.isListed(inner)) settled.add(family);
      }
      const builds = outer.descriptions.some(
        (found) => !found.package.codeless && !settled.has(this.ecosystemOf(found).family),
      );
      if (builds && !this.#nodes.isCatchAll(outer)) holders.push(outer);
    }
    return holders;
  });

  /** The packages around a path's member that build it all the same, as a Go module does the sources beside a Dockerfile. */
  buildersAround(path: string): { node: PackageNode; description: Description }[] {
    const builders: { node: PackageNode; description: Description }[] = [];
    const families = new Set<string>();
    const owner = this.#nodes.ownerOf(path);
    const builds = (found: Description, inside: string): boolean =>
      !families.has(this.ecosystemOf(found).family) && this.ecosystemOf(found).isSource(inside);
    for (let node = this.#nodes.nearest(path); node;) {
      const inside = below(node.dir, path);
      const description = node.member !== owner && node.descriptions.find((found) => builds(found, inside));
      if (description) builders.push({ node, description });
      for (const found of node.descriptions) families.add(this.ecosystemOf(found).family);
      node = node.dir === "." ? undefined : this.#nodes.nearest(parentOf(node.dir));
    }
    return builders;
  }

  #liesAside(node: PackageNode): boolean {
    if (this.#nodes.isTop(node)) return false;
    return ASIDE.test(node.member ? below(this.#nodes.dirOf(node.member), node.dir) : node.dir);
  }

  /** A workspace that lies aside counts only if one that counts lists it. Those above are judged first. */
  #allGatherings(): Gathering[] {
    if (this.#gatherings) return this.#gatherings;
    const found = this.#nodes.all.flatMap((node) =>
      node.descriptions.filter((item) => item.package.gathers).map((item) => new Gathering(node, item)),
    );
    const counted: Gathering[] = [];
    for (const gathering of found.sort((a, b) => a.node.dir.length - b.node.dir.length)) {
      const { node } = gathering;
      if (!this.#liesAside(node) || counted.some(({ includes }) => includes(node.dir)))
        counted.push(gathering);
    }
    return (this.#gatherings = counted);
  }
}
