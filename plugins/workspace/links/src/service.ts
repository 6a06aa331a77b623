import type { Members } from "chant-host/contracts/members";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import type { LinkRow, Links, Ports } from "../contract.ts";
import { declaredRows } from "./declared.ts";
import { exposures } from "./exposure.ts";
import { inferredRows } from "./joins.ts";
import { possibleJoins } from "./possible.ts";

export function createLinks({ plugin, members }: { plugin: Plugin; members: Members | null }): Links {
  async function resolve(workspace: Workspace, ports: ReadonlyMap<Member, Ports>): Promise<LinkRow[]> {
    const kinds = await members?.kinds(workspace);
    const exposureOf = exposures(workspace, kinds, ports);
    const declared: LinkRow[] = declaredRows(workspace, exposureOf);
    return declared.concat(inferredRows(workspace, ports, exposureOf));
  }

  const portsIn = oncePer(async (workspace: Workspace): Promise<ReadonlyMap<Member, Ports>> => {
    const projects = workspace.members.filter(({ kind }) => kind === "chant");
    // A lone member has nobody to join.
    if (projects.length === 0 || workspace.members.length === 1) return new Map();
    const { readPorts } = await import("./source.ts");
    return readPorts(plugin, workspace, projects, (await members?.groups(workspace)) ?? []);
  });
  const rows = oncePer(async (workspace: Workspace) => resolve(workspace, await portsIn(workspace)));

  return {
    resolve,
    rows,
    async possibleJoins(workspace) {
      const ports = await portsIn(workspace);
      if (ports.size === 0) return [];
      const exposureOf = exposures(workspace, await members?.kinds(workspace), ports);
      return possibleJoins(workspace, ports, exposureOf, await rows(workspace));
    },
  };
}
