import { resolve } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { GitOptions, Plugin } from "chant-host/plugin";
import { committerIdent, localRefs, parseRefs, pushRefs } from "chant-host/plugin-kit/git";
import type { Refs } from "chant-host/plugin-kit/git";
import type { RefUpdate } from "chant-host/plugin-kit/git";
import type { GreenPolicy } from "../../contract.ts";
import { policyAt } from "../branch-policy.ts";
import { unknownBranch } from "../project.ts";
import type { Project } from "../project.ts";
import { firstParents } from "./history.ts";
import type { Commit } from "./history.ts";
import { changeTags, planTags } from "./local-tags.ts";
import { FETCH, readRemote } from "./network.ts";
import { previewBranch } from "./preview.ts";
import type { TipReader } from "./preview.ts";
import { TAGS, tagsAmong } from "./tags.ts";
import type { Tag } from "./tags.ts";

/** What a tick goes by. */
export interface RemoteState {
  /** The rules at the branch's tip. */
  readonly policy: GreenPolicy;
  /** The branch's first parents, newest first. */
  readonly commits: readonly Commit[];
  /** The green and revoked tags, by name. */
  readonly tags: Refs;
  /** The user's own such tags, which only this clone has. */
  readonly unshared: readonly string[];
}

interface Push {
  /** The names of the tags that another tick pushed first. */
  readonly raced: ReadonlySet<string>;
  /** The names of those that the remote did not take, and why. */
  readonly missing: readonly string[];
  readonly refusal: ChantError | null;
}

interface Listing {
  readonly tip: string;
  readonly tags: Refs;
}

/** The remote that holds the branch and the tags. */
export class Remote {
  readonly #name: string;
  readonly #branchRef: string;
  readonly #trackingRef: string;
  readonly #project: Project;
  readonly #plugin: Plugin;

  constructor(name: string, project: Project, plugin: Plugin) {
    this.#name = name;
    this.#branchRef = `refs/heads/${project.policy.branch}`;
    this.#trackingRef = `refs/remotes/${name}/${project.policy.branch}`;
    this.#project = project;
    this.#plugin = plugin;
  }

  /** Changes nothing in this clone. */
  async preview(): Promise<RemoteState> {
    const { repository } = this.#project;
    const { tip, tags } = await this.#list();
    const branch = await this.#peek(tip, { deepen: true }, (at, env) => this.#branchAt(at, env));
    return { ...branch, tags, unshared: (await planTags(repository, tags)).unshared };
  }

  /** The rules that a tick would go by. Changes nothing in this clone. */
  async policy(): Promise<GreenPolicy> {
    const { tip } = await this.#list();
    return this.#peek(tip, { deepen: false }, (at, env) => policyAt(this.#plugin, this.#project, at, env));
  }

  /** Brings the branch and the tags into this clone. A shallow one would hide commits, so it is deepened. */
  async fetch(): Promise<RemoteState> {
    const tags = await this.#update();
    return { ...tags, ...(await this.#branchAt(this.#trackingRef)) };
  }

  /** Pushes the tags unforced. They are made as bare objects, so that one which the remote refuses never counts in this clone. */
  async push(tags: readonly Tag[]): Promise<Push> {
    const { repository } = this.#project;
    const tagger = await committerIdent(repository);
    const updates: RefUpdate[] = [];
    for (const { name, commit, message } of tags) {
      const input = `object ${commit}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${message}`;
      updates.push({ ref: TAGS + name, object: (await repository.run(["mktag"], { input })).trim() });
    }
    const failures = await pushRefs(repository, this.#name, updates);

    const { tags: present } = await this.#update();
    const names = tags.map(({ name }) => name);
    const missing = names.filter((name) => !present.has(name));
    const raced = new Set(names.filter((name) => failures.get(TAGS + name)?.state === "rejected"));
    if (missing.length === 0) return { raced, missing, refusal: null };
    const reason = failures.get(TAGS + missing[0])?.reason ?? "it is gone again";
    const refusal = new ChantError(
      "ci-push-refused",
      `${this.#name} did not take ${missing.join(", ")}: ${reason}`,
      {
        remedy:
          "The push needs write access, and on GitHub workflow write access for a commit whose workflows differ.",
      },
    );
    return { raced, missing, refusal };
  }

  async #branchAt(tip: string, env?: GitOptions["env"]): Promise<Pick<RemoteState, "commits" | "policy">> {
    const commits = await firstParents(this.#project.repository, tip, { env });
    return { commits, policy: await policyAt(this.#plugin, this.#project, commits[0]?.sha ?? tip, env) };
  }

  /** A partial clone would store the files that are read, so it counts as lacking them. */
  async #peek<Result>(
    tip: string,
    { deepen }: { deepen: boolean },
    read: TipReader<Result>,
  ): Promise<Result> {
    const { repository } = this.#project;
    const isPartial = (await repository.attempt(["config", `remote.${this.#name}.promisor`])).exitCode === 0;
    if (!isPartial && (await this.#hasHistory(tip))) return read(tip);
    return previewBranch(repository, { remote: this.#name, ref: this.#branchRef, deepen }, read);
  }

  async #list(): Promise<Listing> {
    const args = [
      "ls-remote",
      "--heads",
      "--tags",
      "--refs",
      "--",
      this.#name,
      this.#branchRef,
      `${TAGS}ci/*`,
    ];
    const refs = parseRefs(await readRemote(this.#project.repository, this.#name, args));
    const tip = refs.get(this.#branchRef);
    if (tip === undefined) throw unknownBranch(this.#project, `on ${this.#name}`);
    return { tip, tags: tagsAmong(refs) };
  }

  /** It goes by the ref, since asking a partial clone for an object would fetch it. */
  async #hasHistory(tip: string): Promise<boolean> {
    const { repository } = this.#project;
    const refs = await localRefs(repository, this.#trackingRef);
    return refs.get(this.#trackingRef) === tip && !(await repository.isShallow());
  }

  /** Tags are fetched by id, so that git itself writes none. */
  async #download(tagIds: readonly string[]): Promise<void> {
    const { repository } = this.#project;
    const depth = (await repository.isShallow()) ? ["--unshallow"] : [];
    const input = `${[`+${this.#branchRef}:${this.#trackingRef}`, ...tagIds].join("\n")}\n`;
    await readRemote(repository, this.#name, [...FETCH, ...depth, "--stdin", "--", this.#name], { input });
  }

  async #update(): Promise<Pick<RemoteState, "tags" | "unshared">> {
    const { repository } = this.#project;
    const gitDir = resolve(repository.root, (await repository.run(["rev-parse", "--git-common-dir"])).trim());
    return this.#plugin.writer.withLock(`${gitDir}/chant/ci-fetch`, async () => {
      const { tip, tags } = await this.#list();
      const { changes, unshared } = await planTags(repository, tags);
      const wanted = changes.flatMap(({ to }) => to ?? []);
      if (wanted.length > 0 || !(await this.#hasHistory(tip))) await this.#download(wanted);
      await changeTags(repository, changes);
      return { tags, unshared };
    });
  }
}
