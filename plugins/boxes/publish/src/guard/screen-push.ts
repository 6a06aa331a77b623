import type { Screen, Withheld } from "chant-host/contracts/secrets";
import type { Location, Repository } from "chant-host/plugin";
import { refuseAny, withheldFrom } from "../screen.ts";
import type { Services } from "../services.ts";
import type { Push } from "./pushes.ts";

/** The commits that these name or tag, of those that the repository has. */
async function commitsAmong(repository: Repository, ids: readonly (string | null)[]): Promise<string[]> {
  const objects = await Promise.all(ids.map((id) => id && repository.readObject(`${id}^{commit}`)));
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

/** Fails with `publish-withheld` if the push would send a secret. */
export async function requireCleanPush(
  { plugin, screen }: Services,
  checkout: Repository,
  { dir, updates }: Push,
  location: Location,
): Promise<void> {
  const pusher = plugin.git.find(dir) ?? checkout;
  const tips = updates.map(({ id }) => id);
  const theirs = updates.map(({ had }) => had);
  const withheld: Withheld[] = [];
  for (const { ref, id } of updates) {
    if (id) withheld.push(...(await inTags(screen, pusher, ref, id)));
  }
  // A clone of the checkout takes the checkout's branches for pushed, so what it builds on is judged here too.
  for (const repository of pusher.root === checkout.root ? [checkout] : [pusher, checkout]) {
    const [sent, known] = await Promise.all([
      commitsAmong(repository, tips),
      commitsAmong(repository, theirs),
    ]);
    const commits = await screen.commits(repository, sent, known);
    withheld.push(...withheldFrom(commits));
    for (const { parents } of commits.values()) tips.push(...parents);
  }
  refuseAny(screen, withheld, "That push was stopped, and what else the publisher did stands.", location);
}
