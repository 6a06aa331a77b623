import { groupBy } from "@chant-host/lib/collections";
import type { JsonDocument } from "chant-host/plugin";
import { edgeFrom, isSameEdge, nameOf } from "../format/edges.ts";
import type { Edge } from "../format/edges.ts";
import { inside, topOf } from "../format/faults.ts";
import type { Faults, Place } from "../format/faults.ts";
import { ancestorsOf, isAtOrBelow, isEndpoint, parentOf, resolvePath, ROOT } from "../format/paths.ts";
import type { Config, HiveParams, Slot } from "../format/types.ts";

/** A cell or a hive. */
export interface ColonyNode {
  readonly path: string;
  readonly id: string;
  readonly type: string;
  /** With its variables bound. */
  readonly config: Config;
  /** Null if the node is registered and its directory is gone. */
  readonly document: JsonDocument | null;
  readonly directory: string;
  readonly active: boolean;
  /** The top of the unit that it was born inactive with, until a mutation addresses that unit. */
  readonly dormantWith: string | null;
}

const NONE: readonly Edge[] = [];

export function isHive(node: ColonyNode | undefined): boolean {
  return node?.type === "hive";
}

export function hiveParams(hive: ColonyNode): HiveParams {
  return hive.config.params ?? {};
}

export function placeIn({ document }: ColonyNode, ...tokens: (string | number)[]): Place | null {
  return document && inside(topOf(document), ...tokens);
}

/** The edges of a hive's `params.graph`. */
export function declaredEdges(node: ColonyNode): Edge[] {
  const specs = isHive(node) ? (hiveParams(node).graph?.edges ?? []) : [];
  return specs.map((spec, index) =>
    edgeFrom(spec, node.path, placeIn(node, "params", "graph", "edges", index)),
  );
}

/** Adding an edge again does nothing, and adding it with another lane is refused. */
export function withoutRepeats(edges: readonly Edge[], faults: Faults): Edge[] {
  const parallel = groupBy(edges, ({ from, to }) => `${from}\0${to}`);
  const repeats = new Set<Edge>();
  for (const group of parallel.values()) {
    for (const edge of group.slice(1)) {
      const first = group.find((other) => isSameEdge(other, edge));
      if (first !== edge) repeats.add(edge);
      if (first?.lane !== edge.lane)
        faults.add(edge.place, "edge_schema", `${nameOf(edge)} is there already, with another lane`);
    }
  }
  return edges.filter((edge) => !repeats.has(edge));
}

/** The nodes and edges at one moment. A mutation makes a new one. */
export class Topology {
  readonly #outgoing: ReadonlyMap<string, readonly Edge[]>;
  readonly #incoming: ReadonlyMap<string, readonly Edge[]>;

  constructor(
    readonly nodes: ReadonlyMap<string, ColonyNode>,
    readonly edges: readonly Edge[],
  ) {
    this.#outgoing = groupBy(edges, (edge) => edge.from);
    this.#incoming = groupBy(edges, (edge) => edge.to);
  }

  from(path: string): readonly Edge[] {
    return this.#outgoing.get(path) ?? NONE;
  }

  into(path: string): readonly Edge[] {
    return this.#incoming.get(path) ?? NONE;
  }

  get hives(): ColonyNode[] {
    return [...this.nodes.values()].filter(isHive);
  }

  isHiveAt(path: string): boolean {
    return isHive(this.nodes.get(path));
  }

  /** The slot declared at a path, bound or not. The root has no boundary, and so no slots. */
  slotAt(path: string): Slot | undefined {
    const hive = this.nodes.get(parentOf(path));
    if (!hive || !isHive(hive) || hive.path === ROOT) return undefined;
    const slots = hiveParams(hive).ports?.filter((port) => typeof port !== "string");
    return slots?.find(({ name }) => resolvePath(hive.path, name) === path);
  }

  /** Whether an edge may end at a path. */
  hasAddress(path: string): boolean {
    return this.nodes.has(path) || isEndpoint(path) || this.slotAt(path) !== undefined;
  }

  /** The hives that hold `path` and not `other`, nearest first. With no `other`, all that hold it but the root. */
  hivesAround(path: string, other?: string): ColonyNode[] {
    return ancestorsOf(path)
      .filter((above) => other === undefined || !isAtOrBelow(other, above))
      .flatMap((above) => this.nodes.get(above) ?? [])
      .filter(isHive);
  }
}
