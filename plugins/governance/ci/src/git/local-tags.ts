/** Keeps this clone's copies of the remote's green and revoked tags current. Any other tag is the user's, and stays. */
import { isJsonObject } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { parseJson } from "chant-host/plugin-kit";
import { localRefs } from "chant-host/plugin-kit/git";
import type { Refs } from "chant-host/plugin-kit/git";
import { TAGS, tagsAmong } from "./tags.ts";

/** Below this is each tag that a person put on the remote and a tick copied. Nothing else tells it from the user's own. */
const COPIES = "refs/chant/copied-tags/";

/** Null stands for no tag. */
export interface TagChange {
  readonly name: string;
  readonly from: string | null;
  readonly to: string | null;
}

export interface TagPlan {
  readonly changes: readonly TagChange[];
  /** The user's own green and revoked tags that the remote lacks. */
  readonly unshared: readonly string[];
}

async function isMadeByTick(repository: Repository, name: string, id: string): Promise<boolean> {
  const object = await repository.readObject(id);
  if (object?.type !== "tag") return false;
  const text = object.content.toString();
  const facts = parseJson(text.slice(text.indexOf("{", text.indexOf("\n\n"))));
  return isJsonObject(facts) && facts.schema === 1 && name === `ci/${facts.tag}/${facts.commit}`;
}

export async function planTags(repository: Repository, remoteTags: Refs): Promise<TagPlan> {
  const refs = await localRefs(repository, `${TAGS}ci/`, COPIES);
  const localTags = tagsAmong(refs);
  const changes: TagChange[] = [];
  const unshared: string[] = [];
  for (const name of new Set([...remoteTags.keys(), ...localTags.keys()])) {
    const from = localTags.get(name) ?? null;
    const to = remoteTags.get(name) ?? null;
    if (from === to) continue;
    const isOurs =
      from === null || refs.get(COPIES + name) === from || (await isMadeByTick(repository, name, from));
    if (isOurs) changes.push({ name, from, to });
    else if (to === null) unshared.push(name);
  }
  return { changes, unshared };
}

async function commandsFor(repository: Repository, { name, from, to }: TagChange): Promise<string[]> {
  const forget = `delete ${COPIES}${name}`;
  if (to === null) return [`delete ${TAGS}${name} ${from}`, forget];
  const write = from === null ? `create ${TAGS}${name} ${to}` : `update ${TAGS}${name} ${to} ${from}`;
  if (!(await isMadeByTick(repository, name, to))) return [write, `update ${COPIES}${name} ${to}`];
  return from === null ? [write] : [write, forget];
}

/** One transaction, which fails if a tag has changed since the plan. The new objects must be here. */
export async function changeTags(repository: Repository, changes: readonly TagChange[]): Promise<void> {
  if (changes.length === 0) return;
  const commands = await Promise.all(changes.map((change) => commandsFor(repository, change)));
  await repository.run(["update-ref", "--no-deref", "--stdin"], { input: `${commands.flat().join("\n")}\n` });
}
