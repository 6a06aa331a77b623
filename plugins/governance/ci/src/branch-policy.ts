/** A tag speaks for the branch, so the rules are the branch's. The working tree only says which branch that is. */
import { posix } from "node:path";
import { ChantError, DECLARATION_FILES, isChantError } from "chant-host/plugin";
import type { GitOptions, Plugin, Workspace } from "chant-host/plugin";
import { ciField } from "../contract.ts";
import type { GreenPolicy } from "../contract.ts";
import { policyOf } from "./policy.ts";
import type { Project } from "./project.ts";

/** It is read as text, since the tip may be in a scratch repository that only `env` leads to. */
async function declarationAt(
  { workspaces }: Plugin,
  { workspace, repository }: Project,
  tip: string,
  env: GitOptions["env"],
): Promise<Workspace | null> {
  const place = await workspaces.locate({ dir: workspace.root });
  const paths = DECLARATION_FILES.map((name) => posix.join(workspace.displayRoot, name));
  const listing = await repository.run(
    ["--literal-pathspecs", "ls-tree", "-z", "--name-only", tip, "--", ...paths],
    { env },
  );
  const [path] = listing.split("\0");
  if (!place || !path) return null;
  const text = await repository.run(["cat-file", "blob", `${tip}:${path}`], { env });
  return workspaces.load({ ...place, file: posix.basename(path) }, text);
}

export async function policyAt(
  plugin: Plugin,
  project: Project,
  tip: string,
  env?: GitOptions["env"],
): Promise<GreenPolicy> {
  const { branch } = project.policy;
  const declaration = await declarationAt(plugin, project, tip, env).catch((error: unknown) => {
    if (!isChantError(error)) throw error;
    const { code, message, location, remedy } = error;
    throw new ChantError(code, `on the remote's "${branch}": ${message}`, {
      location,
      remedy: remedy ?? undefined,
      cause: error,
    });
  });
  const green = declaration?.value(ciField)?.green;
  if (green?.branch === branch) return policyOf(green);
  const stated = green ? `declares ci.green for "${green.branch}"` : "does not declare ci.green";
  throw new ChantError("ci-green-undeclared", `the remote's "${branch}" ${stated}`, {
    location: project.workspace.document.locate("/ci/green/branch"),
    remedy: `Push this declaration to "${branch}", or pull the one that is there.`,
  });
}
