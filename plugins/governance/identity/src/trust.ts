import { isDeepStrictEqual } from "node:util";
import { historyService } from "chant-host/contracts/history";
import type { GitHistory } from "chant-host/contracts/history";
import { membersService } from "chant-host/contracts/members";
import type { Injected, Plugin, Workspace } from "chant-host/plugin";
import { identityField } from "../contract.ts";
import type { Provenance, Trust, TrustPolicy, TrustSource } from "../contract.ts";
import { attest, unattested } from "./commits/attest.ts";
import { lastCommits } from "./commits/last-commits.ts";
import { readHistory } from "./policy/history.ts";
import type { SignerHistory } from "./policy/history.ts";
import { NO_POLICY, policyAt, readPolicy } from "./policy/read.ts";
import { BUILT_IN_CLASSES, describePrincipals } from "./principals.ts";
import { verifySeal } from "./seals.ts";
import { sessionsOf } from "./sessions.ts";

export const services = { members: membersService, histories: historyService };

function commitTrust(
  plugin: Plugin,
  repository: GitHistory | null,
  { base }: TrustSource,
  policy: TrustPolicy,
): Pick<Trust, "attest" | "provenance"> {
  let history: Promise<SignerHistory> | undefined;

  async function attestAll(commits: readonly string[]): Promise<ReadonlyMap<string, Provenance>> {
    if (!repository || !base || !policy.active) {
      const reason = policy.problems[0] ?? `there is no ${policy.signersPath} at base`;
      return new Map(commits.map((commit) => [commit, unattested(commit, reason)]));
    }
    const read = (): Promise<SignerHistory> => (history ??= readHistory(plugin, repository, base.commit));
    return attest({ repository, policy, history: read }, commits);
  }

  return {
    attest: attestAll,
    async provenance(paths, at = null) {
      const commits = repository ? await lastCommits(repository, paths, at) : new Map<string, string>();
      const verdicts = await attestAll([...commits.values()]);
      const notCommitted = unattested(null, "the file is not committed as it stands");
      return new Map(paths.map((path) => [path, verdicts.get(commits.get(path) ?? "") ?? notCommitted]));
    },
  };
}

/** Where the working tree's declaration governs, so do its roles, until base has a trust policy. Its keys never do. */
async function withOwnRoles(
  plugin: Plugin,
  atBase: TrustPolicy,
  workspace: Workspace | null,
): Promise<TrustPolicy> {
  if (workspace?.at !== null || !isDeepStrictEqual(atBase, NO_POLICY)) return atBase;
  const { policy } = await readPolicy(plugin, (path) => workspace.repositoryTree.readBytes(path));
  return { ...atBase, roles: policy.roles };
}

export default async function loadTrust(
  { plugin, members, histories }: Injected<typeof services>,
  source: TrustSource,
): Promise<Trust> {
  const { base, workspace } = source;
  const found = plugin.git.find(workspace?.root);
  const repository = found && histories.of(found);
  const atBase =
    repository && base ? await policyAt(plugin, repository, base.commit, source.salvage) : NO_POLICY;
  const policy = await withOwnRoles(plugin, atBase, workspace);
  const classes = workspace ? (await members.classes(workspace)).all : BUILT_IN_CLASSES;
  const sessions = await sessionsOf(plugin, workspace);
  return {
    base,
    policy,
    ...describePrincipals({
      policy,
      classes,
      sessions,
      attribution: workspace?.value(identityField)?.attribution,
    }),
    ...commitTrust(plugin, repository, source, policy),
    verify: (statement, seal) => verifySeal(policy, statement, seal),
  };
}
