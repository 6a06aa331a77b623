import { foldService } from "chant-host/contracts/fold";
import type { Fold, Project } from "chant-host/contracts/fold";
import type { ExpandedGroup } from "chant-host/contracts/members";
import { isChantError } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { PARAMETER_TYPE, placeOfMember, sourceRoot } from "../../shared/member-sources.ts";
import type { ProjectPlace } from "../../shared/member-sources.ts";
import type { Port, Ports } from "../contract.ts";

function unread(why: string): Ports {
  return { outputs: [], parameters: [], incomplete: why };
}

/** Why the project may have an output that was not seen. */
function doubtAbout({ entities, unknown, decisions }: Project): string | null {
  const computed = entities.find(
    ({ node }) => node.kind === "output" && typeof (node.outputName ?? "") !== "string",
  );
  if (computed)
    return `the output that ${computed.file} exports as ${computed.exportName} has a computed name`;
  const [hidden] = unknown;
  if (hidden) return `the export ${hidden.exportName} of ${hidden.file} can't be read without running it`;

  // A file that gave entities was read, though some value inside them did not fold.
  const read = new Set(entities.map(({ file }) => file));
  const closed = decisions.find(({ file, outcome }) => outcome === "run" && !read.has(file));
  return closed ? `${closed.file} can't be read without running it` : null;
}

function portsOf(project: Project): Ports {
  const outputs = new Map<string, Port>();
  const parameters: Port[] = [];
  for (const { name, node } of project.entities) {
    const outputName = node.kind === "output" ? (node.outputName ?? name) : null;
    if (typeof outputName === "string") outputs.set(outputName, { name: outputName });
    if (node.kind === "resource" && node.type === PARAMETER_TYPE) parameters.push({ name });
  }
  return { outputs: [...outputs.values()], parameters, incomplete: doubtAbout(project) };
}

async function readProject(fold: Fold, { tree, dir, exclude }: ProjectPlace): Promise<Ports> {
  if (tree.typeOf(dir) !== "directory") return unread("its directory is missing");
  try {
    const config = await fold.config(tree, dir, { run: "never" });
    return portsOf(await fold.evaluate(tree, sourceRoot(config), { run: "never", config, exclude }));
  } catch (error) {
    if (!isChantError(error) || error.code === "plugin-failed") throw error;
    return unread(`its source can't be read: ${error.message}`);
  }
}

/** The outputs and parameters of `chant` members. No code of theirs runs. */
export async function readPorts(
  plugin: Plugin,
  workspace: Workspace,
  projects: readonly Member[],
  groups: readonly ExpandedGroup[],
): Promise<Map<Member, Ports>> {
  const fold = await plugin.optional(foldService);
  const ports = new Map<Member, Ports>();
  for (const member of projects) {
    const place = placeOfMember(workspace, member, groups);
    ports.set(member, fold ? await readProject(fold, place) : unread("the fold plugin is off"));
  }
  return ports;
}
