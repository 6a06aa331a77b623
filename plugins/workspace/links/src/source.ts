import { foldService } from "chant-host/contracts/fold";
import type { Fold, Project, RunPolicy } from "chant-host/contracts/fold";
import type { ExpandedGroup } from "chant-host/contracts/members";
import { isChantError } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { PARAMETER_TYPE, placeOfMember, sourceRoot } from "../../shared/member-sources.ts";
import type { ProjectPlace } from "../../shared/member-sources.ts";
import type { HiddenParameter, Port, Ports } from "../contract.ts";

function unread(why: string): Ports {
  return { outputs: [], parameters: [], incomplete: why, hidden: [{ stem: "", reason: why }] };
}

/** The exports that didn't fold. Each may turn out to be parameters or outputs. */
function hiddenIn({ entities, unknown, decisions }: Project): HiddenParameter[] {
  const exports = unknown.map(({ exportName, file }) => ({
    stem: exportName === "*" || exportName === "default" ? "" : exportName,
    reason: `the export ${exportName} of ${file} can't be read without running it`,
  }));
  // A file that gave exports was read, though some value inside them did not fold.
  const read = new Set([...entities, ...unknown].map(({ file }) => file));
  const closed = decisions.filter(({ file, outcome }) => outcome === "run" && !read.has(file));
  return [
    ...exports,
    ...closed.map(({ file }) => ({ stem: "", reason: `${file} can't be read without running it` })),
  ];
}

function computedOutputIn({ entities }: Project): string | undefined {
  const computed = entities.find(
    ({ node }) => node.kind === "output" && typeof (node.outputName ?? "") !== "string",
  );
  return computed && `the output that ${computed.file} exports as ${computed.exportName} has a computed name`;
}

function portsOf(project: Project, run: RunPolicy): Ports {
  const outputs = new Map<string, Port>();
  const parameters: Port[] = [];
  for (const { name, node } of project.entities) {
    const outputName = node.kind === "output" ? (node.outputName ?? name) : null;
    if (typeof outputName === "string") outputs.set(outputName, { name: outputName });
    if (node.kind === "resource" && node.type === PARAMETER_TYPE) parameters.push({ name });
  }
  const hidden = run === "never" ? hiddenIn(project) : [];
  const incomplete = computedOutputIn(project) ?? hidden[0]?.reason ?? null;
  return { outputs: [...outputs.values()], parameters, incomplete, hidden };
}

async function readProject(fold: Fold, { tree, dir, exclude }: ProjectPlace, run: RunPolicy): Promise<Ports> {
  if (tree.typeOf(dir) !== "directory") return unread("its directory is missing");
  try {
    const config = await fold.config(tree, dir, { run });
    return portsOf(await fold.evaluate(tree, sourceRoot(config), { run, config, exclude }), run);
  } catch (error) {
    if (!isChantError(error) || error.code === "plugin-failed") throw error;
    return unread(`its source can't be read: ${error.message}`);
  }
}

/** The outputs and parameters of `chant` members. Under `never`, no code of theirs runs. */
export async function readPorts(
  plugin: Plugin,
  workspace: Workspace,
  projects: readonly Member[],
  groups: readonly ExpandedGroup[],
  run: "never" | "sandbox",
): Promise<Map<Member, Ports>> {
  const fold = await plugin.optional(foldService);
  const ports = new Map<Member, Ports>();
  for (const member of projects) {
    const place = placeOfMember(workspace, member, groups);
    ports.set(member, fold ? await readProject(fold, place, run) : unread("the fold plugin is off"));
  }
  return ports;
}
