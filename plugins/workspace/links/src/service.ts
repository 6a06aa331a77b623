import type { Members } from "chant-host/contracts/members";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import type { LinkRow, Links, Ports } from "../contract.ts";
import { declaredRows } from "./declared.ts";
import { exposures } from "./exposure.ts";
import { inferredRows } from "./joins.ts";
import { foundJoins, possibleJoins } from "./possible.ts";

export function createLinks({ plugin, members }: { plugin: Plugin; members: Members | null }): Links {
  async function resolve(workspace: Workspace, ports: ReadonlyMap<Member, Ports>): Promise<LinkRow[]> {
    const kinds = await members?.kinds(workspace);
    const exposureOf = exposures(workspace, kinds, ports);
    const declared: LinkRow[] = declaredRows(workspace, exposureOf);
    return declared.concat(inferredRows(workspace, ports, exposureOf));
  }

  async function read(
    workspace: Workspace,
    projects: readonly Member[],
    run: "never" | "sandbox",
  ): Promise<ReadonlyMap<Member, Ports>> {
    // A lone member has nobody to join.
    if (projects.length === 0 || workspace.members.length === 1) return new Map();
    const { readPorts } = await import("./source.ts");
    return readPorts(plugin, workspace, projects, (await members?.groups(workspace)) ?? [], run);
  }

  const portsIn = oncePer((workspace: Workspace) =>
    read(
      workspace,
      workspace.members.filter(({ kind }) => kind === "chant"),
      "never",
    ),
  );
  const rows = oncePer(async (workspace: Workspace) => resolve(workspace, await portsIn(workspace)));

  /** A member that fails in the sandbox keeps what folded. */
  async function withSandbox(workspace: Workspace): Promise<ReadonlyMap<Member, Ports>> {
    const folded = [...(await portsIn(workspace))];
    const partial = folded.flatMap(([member, { incomplete }]) => (incomplete === null ? [] : member));
    const ran = [...(await read(workspace, partial, "sandbox"))];
    return new Map([...folded, ...ran.filter(([, { incomplete }]) => incomplete === null)]);
  }

  return {
    resolve,
    rows,
    async possibleJoins(workspace, { sandbox = false } = {}) {
      const ports = await (sandbox ? withSandbox(workspace) : portsIn(workspace));
      if (ports.size === 0) return [];
      const known = await (sandbox ? resolve(workspace, ports) : rows(workspace));
      const exposureOf = exposures(workspace, await members?.kinds(workspace), ports);
      const found = sandbox ? foundJoins(workspace, known, await rows(workspace)) : [];
      return [...found, ...possibleJoins(workspace, ports, exposureOf, known)];
    },
  };
}
