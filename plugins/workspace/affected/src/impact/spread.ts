import type { DependencyGraph, PackageNode } from "chant-host/contracts/dependencies";
import type { Member } from "chant-host/plugin";
import type { Cause } from "../../contract.ts";

/** The members that link to one, or may, by its name. */
export type Consumers = (producer: string) => readonly { readonly consumer: Member; readonly cause: Cause }[];

function keyOf(cause: Cause): string {
  if (cause.type === "link") return cause.member;
  // One is reason enough, and there may be one for every member.
  if (cause.type === "possible-link") return cause.type;
  return cause.type === "dependency" ? `${cause.member} ${cause.ecosystem}` : JSON.stringify(cause);
}

/** What a change has reached so far. A dependency carries it from package to package, and a link from member to member. */
export class Spread {
  readonly nodes = new Set<PackageNode>();
  readonly #causes = new Map<string, Map<string, Cause>>();
  readonly #graph: DependencyGraph;

  constructor(graph: DependencyGraph) {
    this.#graph = graph;
  }

  causesOf(member: Member): Cause[] {
    return [...(this.#causes.get(member.name)?.values() ?? [])];
  }

  reach(node: PackageNode, cause: Cause): void {
    this.nodes.add(node);
    this.note(node, cause);
  }

  /** Marks a package's member, and lets the change go no further. */
  note(node: PackageNode, cause: Cause): void {
    if (!node.member) return;
    const causes = this.#causes.get(node.member.name) ?? new Map<string, Cause>();
    const key = keyOf(cause);
    if (!causes.has(key)) this.#causes.set(node.member.name, causes.set(key, cause));
  }

  reachAllOf(member: Member, cause: Cause): void {
    for (const node of this.#graph.nodesOf(member)) this.reach(node, cause);
  }

  /** A set's iterator also visits what is added on the way, so this is a breadth-first search. */
  complete(consumersOf: Consumers, removed: readonly string[]): void {
    const announced = new Set<string>();
    const announce = (producer: string): void => {
      if (announced.has(producer)) return;
      announced.add(producer);
      for (const { consumer, cause } of consumersOf(producer))
        if (consumer.name !== producer) this.reachAllOf(consumer, cause);
    };
    removed.forEach(announce);
    for (const node of this.nodes) {
      if (node.member) announce(node.member.name);
      for (const { from, ecosystem, testOnly } of this.#graph.dependantsOf(node)) {
        if (!testOnly) this.nodes.add(from);
        if (from.member !== node.member) this.note(from, this.#dependencyOn(node, ecosystem ?? ""));
      }
    }
  }

  #dependencyOn({ member, dir }: PackageNode, ecosystem: string): Cause {
    if (member) return { type: "dependency", member: member.name, ecosystem };
    return { type: "package", dir: this.#graph.shown(dir), ecosystem };
  }
}
