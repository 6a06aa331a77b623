import type { Screen, Withheld } from "chant-host/contracts/secrets";
import type { Repository } from "chant-host/plugin";
import { localRefs } from "chant-host/plugin-kit/git";
import { withheldFrom } from "../screen.ts";
import type { Services } from "../services.ts";
import { remotesAt, trackingPrefix } from "./destination.ts";
import type { Push } from "./pushes.ts";

/** The commits that these name or tag, of those that the repository has. */
async function commitsAmong(repository: Repository, ids: readonly string[]): Promise<string[]> {
  const objects = await Promise.all(ids.map((id) => repository.readObject(`${id}^{commit}`)));
  return objects.flatMap((object) => (object ? object.id : []));
}

/** What a ref takes along besides commits: the message of each tag on the way to one. */
async function inTags(screen: Screen, repository: Repository, ref: string, id: string): Promise<Withheld[]> {
  const object = await repository.readObject(id);
  if (object?.type === "commit") return [];
  if (object?.type !== "tag") return [{ path: ref, reason: "names no commit, so it can't be screened" }];
  const [first] = await screen.scan("message.md", object.content);
  if (first) return [{ path: ref, reason: `holds ${first.what} in its message` }];
  const [, tagged = ""] = object.content.toString().split(/\s/, 2);
  return inTags(screen, repository, ref, tagged);
}

/** What must not leave, of all that a push takes to a destination that lacks it. */
export async function secretsIn(
  { plugin, screen }: Services,
  checkout: Repository,
  push: Push,
): Promise<Withheld[]> {
  const pusher = plugin.git.find(push.dir) ?? checkout;
  const withheld: Withheld[] = [];
  for (const { ref, id } of push.tips) withheld.push(...(await inTags(screen, pusher, ref, id)));

  const tips = push.tips.map(({ id }) => id);
  const theirs = [...push.theirs];
  for (const remote of await remotesAt(checkout, push.url))
    theirs.push(...(await localRefs(checkout, trackingPrefix(remote))).values());
  // A clone of the checkout takes the checkout's branches for pushed, so what it builds on is judged here too.
  for (const repository of pusher.root === checkout.root ? [checkout] : [pusher, checkout]) {
    const [sent, known, remotes] = await Promise.all([
      commitsAmong(repository, tips),
      commitsAmong(repository, theirs),
      remotesAt(repository, push.url),
    ]);
    const commits = await screen.commits(repository, sent, known, remotes);
    withheld.push(...withheldFrom(commits));
    for (const { parents } of commits.values()) tips.push(...parents);
  }
  return withheld;
}
