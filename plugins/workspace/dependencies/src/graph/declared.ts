import { posix } from "node:path";
import { generatedField } from "chant-host/contracts/generated";
import { linksField, linksService } from "chant-host/contracts/links";
import { pointerTo } from "chant-host/plugin";
import type { Location, Member, Plugin, Workspace } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import { inputsField } from "../../contract.ts";
import type { Edge, Input, Link, PackageNode, PossibleLink } from "../../contract.ts";
import type { Nodes } from "./nodes.ts";

/** Only a `chant` member has parameters, and a lone member has nobody to join. */
export function mayJoin({ members }: Workspace): boolean {
  return members.length > 1 && members.some(({ kind }) => kind === "chant");
}

export async function readPossibleLinks(
  plugin: Plugin,
  workspace: Workspace,
  options?: { readonly sandbox?: boolean },
): Promise<readonly PossibleLink[]> {
  const service = mayJoin(workspace) && (await plugin.optional(linksService));
  return service ? service.possibleJoins(workspace, options) : [];
}

export async function readLinks(plugin: Plugin, workspace: Workspace): Promise<Link[]> {
  const links: Link[] = [];
  for (const { member: consumer, value, pointer } of workspace.values(linksField)) {
    if (consumer)
      value.forEach(({ member }, index) =>
        links.push({ consumer, producer: member, pointer: `${pointer}/${index}` }),
      );
  }
  const service = mayJoin(workspace) && (await plugin.optional(linksService));
  for (const row of service ? await service.rows(workspace) : []) {
    const consumer = workspace.member(row.consumer);
    if (row.origin === "declared" || !consumer) continue;
    for (const { producer } of row.status === "ambiguous" ? row.candidates : [row])
      links.push({ consumer, producer, pointer: consumer.pointer });
  }
  return links;
}

/** The edges and inputs that the declaration states. Each starts at a member's own directory, and holds for all of it. */
export class Declared {
  readonly #workspace: Workspace;
  readonly #nodes: Nodes;

  constructor(workspace: Workspace, nodes: Nodes) {
    this.#workspace = workspace;
    this.#nodes = nodes;
  }

  edgesOf(links: readonly Link[]): Edge[] {
    return links.flatMap(({ consumer, producer: name, pointer }): Edge[] => {
      const producer = this.#workspace.member(name);
      if (!producer || producer === consumer) return [];
      const ends = { from: this.#top(consumer), to: this.#top(producer) };
      return [{ type: "link", ...ends, development: false, ...this.#stated(pointer) }];
    });
  }

  *inputs(): Generator<Input> {
    for (const { member, value, pointer } of this.#workspace.values(generatedField)) {
      for (const [index, { handWritten, sources = [] }] of value.entries()) {
        if (member && !handWritten)
          yield* this.#inputs("generator-source", member, sources, pointer + pointerTo(index, "sources"));
      }
    }
    for (const { member, value, pointer } of this.#workspace.values(inputsField)) {
      if (member) yield* this.#inputs("input", member, value.inputs ?? [], `${pointer}/inputs`);
    }
  }

  #inputs(type: Input["type"], member: Member, paths: readonly string[], pointer: string): Input[] {
    return paths.map((path, index) => ({
      type,
      from: this.#top(member),
      path: posix.join(this.#nodes.prefix, path, "."),
      ...this.#stated(`${pointer}/${index}`),
    }));
  }

  #top(member: Member): PackageNode {
    return this.#nodes.at(this.#nodes.dirOf(member)) as PackageNode;
  }

  #stated(pointer: string): Pick<Edge, "ecosystem" | "file" | "location"> {
    const file = joinPath(this.#nodes.prefix, this.#workspace.file);
    const location = (): Location => ({ ...this.#workspace.document.locate(pointer), file });
    return { ecosystem: null, file, location };
  }
}
