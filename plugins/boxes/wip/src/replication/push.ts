import type { GitHistory } from "chant-host/contracts/history";
import type { Screen } from "chant-host/contracts/secrets";
import type { Repository } from "chant-host/plugin";
import { LOST, pushRefs, race, remoteNames, untilWon } from "chant-host/plugin-kit/git";
import type { Policy, PushResult } from "../../contract.ts";
import { replicaOf } from "../refs.ts";
import { uploadLfsObjects } from "./lfs.ts";
import { screenRefs } from "./screen-refs.ts";
import type { ScreenedRef } from "./screen-refs.ts";
import { compareRefs } from "./state.ts";

/** Each ref is an argument of git's, and a command line has a limit. */
const REFS_PER_PUSH = 1000;

type Update = PushResult["pushed"][number];

/** Gives why each ref that did not arrive failed. */
async function send(
  repository: Repository,
  remote: string,
  refs: readonly ScreenedRef[],
): Promise<Map<string, string>> {
  // Git would take the name of a missing remote for a path.
  if (!(await remoteNames(repository)).includes(remote))
    return new Map(refs.map(({ ref }) => [ref, "this clone has no such remote"]));

  const reasons = new Map(refs.flatMap(({ ref, refusal }) => (refusal === null ? [] : [[ref, refusal]])));
  // Without its objects, a ref would pass for replicated and give back only pointers.
  const withObjects = refs.filter(({ lfsObjects }) => lfsObjects.length > 0);
  const objects = withObjects.flatMap(({ lfsObjects }) => lfsObjects);
  if (!(await uploadLfsObjects(repository, remote, objects))) {
    for (const { ref } of withObjects)
      reasons.set(ref, "it was not sent, since `git lfs push` could not upload its Git LFS files");
  }

  const updates = refs.filter(({ ref }) => !reasons.has(ref));
  for (let start = 0; start < updates.length; start += REFS_PER_PUSH) {
    const batch = updates
      .slice(start, start + REFS_PER_PUSH)
      .map(({ ref, commit }) => ({ ref, object: commit }));
    for (const [ref, { reason }] of await pushRefs(repository, remote, batch)) reasons.set(ref, reason);
  }
  return reasons;
}

async function remember(repository: Repository, remote: string, pushed: readonly Update[]): Promise<void> {
  if (pushed.length === 0) return;
  const commands = pushed.map(({ ref, commit }) => `update ${replicaOf(remote, ref)} ${commit}\n`).join("");
  await untilWon(
    async () => (await race(repository, ["update-ref", "--stdin"], Buffer.from(commands))) ?? LOST,
  );
}

/** Sends each ref that the remote lacks, under its own name and unforced. It pushes commit ids, so only what was judged. */
export async function replicate(screen: Screen, repository: GitHistory, policy: Policy): Promise<PushResult> {
  const { remote } = policy;
  const { refs, known } = await compareRefs(repository, policy);
  const waiting = refs.filter(({ replicated }) => !replicated);
  const screened = await screenRefs(screen, repository, waiting, known);

  const reasons = await send(repository, remote, screened);
  const updates = screened.map(({ ref, commit }) => ({ ref, commit }));
  const pushed = updates.filter(({ ref }) => !reasons.has(ref));
  await remember(repository, remote, pushed);
  const rejected = updates.flatMap((update) => {
    const reason = reasons.get(update.ref);
    return reason === undefined ? [] : [{ ...update, reason }];
  });
  const leftOut = screened.flatMap((ref) => ref.leftOut);
  return { remote, pushed, rejected, upToDate: refs.length - updates.length, leftOut };
}
