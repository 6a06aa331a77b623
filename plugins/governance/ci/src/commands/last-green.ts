import type { CommandCall, CommandResult, Repository } from "chant-host/plugin";
import { defaultRemote, localRefs } from "chant-host/plugin-kit/git";
import type { Refs } from "chant-host/plugin-kit/git";
import type { LastGreenDocument } from "../../contract.ts";
import { firstParents, timestamp } from "../git/history.ts";
import type { Commit } from "../git/history.ts";
import { listTags, tagName } from "../git/tags.ts";
import { openProject, unknownBranch } from "../project.ts";
import type { Project } from "../project.ts";

/** The answer is nearly always recent, so the whole history is read only if it is not. */
const WALK_LIMITS = [500, -1];

async function branchOf(project: Project): Promise<{ ref: string; tip: string }> {
  const { repository, policy } = project;
  const remote = (await defaultRemote(repository)) ?? "origin";
  const candidates = [`refs/remotes/${remote}/${policy.branch}`, `refs/heads/${policy.branch}`];
  const refs = await localRefs(repository, ...candidates);
  for (const ref of candidates) {
    const tip = refs.get(ref);
    if (tip) return { ref, tip };
  }
  throw unknownBranch(project, "in this clone");
}

async function newestGreen(repository: Repository, tip: string, tags: Refs): Promise<Commit | null> {
  const isGreen = ({ sha }: Commit): boolean =>
    tags.has(tagName("green", sha)) && !tags.has(tagName("revoked", sha));
  for (const limit of tags.size === 0 ? [] : WALK_LIMITS) {
    const commit = (await firstParents(repository, tip, { limit })).find(isGreen);
    if (commit) return commit;
  }
  return null;
}

async function describe(
  repository: Repository,
  { sha, committed }: Commit,
): Promise<LastGreenDocument["commit"]> {
  const tag = tagName("green", sha);
  const object = await repository.readObject(`refs/tags/${tag}`);
  const seconds = object?.type === "tag" && /^tagger .* (\d+) \S+$/m.exec(object.content.toString())?.[1];
  const tagged = seconds ? timestamp(new Date(Number(seconds) * 1000)) : null;
  return { sha, tag, tagged, committed: timestamp(committed) };
}

export default async function lastGreen({
  plugin,
  input,
  terminal,
}: CommandCall<object>): Promise<CommandResult<LastGreenDocument>> {
  const project = await openProject(plugin);
  const { repository, workspace, policy } = project;
  const [{ ref, tip }, tags] = await Promise.all([branchOf(project), listTags(repository)]);
  const found = await newestGreen(repository, tip, tags);

  const { name, displayRoot: root, file } = workspace;
  const commit = found && (await describe(repository, found));
  const data = { workspace: { name, root, file }, branch: policy.branch, ref, commit };
  if (found) return { data, raw: `${found.sha}\n` };

  const fetch = (await repository.isShallow()) ? "--tags --unshallow" : "--tags";
  terminal.note(`No commit of ${ref} is green in this clone. \`git fetch ${fetch}\` may bring one.`);
  return { data, raw: "", exitCode: input.json ? 0 : 1 };
}
