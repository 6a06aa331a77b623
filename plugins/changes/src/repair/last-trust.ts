import type { Identity, Trust } from "chant-host/contracts/identity";
import type { Base, Repository, Workspace } from "chant-host/plugin";

/** Base's history at each change of a file, newest first, as it stood just before. */
async function beforeEachChange(repository: Repository, base: Base, path: string): Promise<string[]> {
  const output = await repository.run(["rev-list", "--first-parent", base.commit, "--", `:(literal)${path}`]);
  return output
    .split("\n")
    .filter(Boolean)
    .map((commit) => `${commit}^`);
}

/**
 * Base's trust policy. If that is what broke, it is the last one that loaded, since nobody could otherwise
 * be known to be an admin. That one won't do once its signers have changed, as a key may have been revoked.
 */
export async function lastUsableTrust(
  identity: Identity,
  repository: Repository,
  base: Base,
  workspace: Workspace | null,
): Promise<Trust> {
  const current = await identity.trust({ base, workspace });
  if (current.policy.problems.length === 0) return current;

  const [trustFile = ""] = current.policy.protectedPaths;
  for (const revision of await beforeEachChange(repository, base, trustFile)) {
    const commit = (await repository.readObject(revision))?.id;
    if (commit === undefined) break;
    const earlier = await identity.trust({ base: { ...base, commit }, workspace });
    if (earlier.policy.problems.length > 0) continue;
    const signersAt = async (at: string): Promise<string | undefined> =>
      (await repository.readObject(`${at}:${earlier.policy.signersPath}`))?.id;
    return (await signersAt(commit)) === (await signersAt(base.commit)) ? earlier : current;
  }
  return current;
}
