import { resolve } from "node:path";
import { committerIdent } from "@chant-host/lib/git/identity";
import { ChantError } from "chant-host/plugin";
import type { GitResult, Repository, Writer } from "chant-host/plugin";
import { unknownBranch } from "../project.ts";
import type { Project } from "../project.ts";
import { listTags } from "./tags.ts";
import type { Tag } from "./tags.ts";

const NETWORK = { env: { GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" }, timeoutMs: 600_000 };

/** `origin`, or else the only remote. Null if there is neither. */
export async function defaultRemote(repository: Repository): Promise<string | null> {
  const names = (await repository.run(["remote"])).split("\n").filter(Boolean);
  if (names.includes("origin")) return "origin";
  return names.length === 1 ? (names[0] ?? null) : null;
}

/** What git said, without the credentials that a remote's URL may hold. */
function complaintOf({ stderr }: GitResult): string {
  return stderr.trim().replaceAll(/:\/\/[^/\s]*@/g, "://");
}

/** The remote that holds the branch and the tags. Local tags only ever mirror it. */
export class Remote {
  readonly name: string;
  readonly branchRef: string;
  readonly #project: Project;
  readonly #writer: Writer;

  constructor(name: string, project: Project, writer: Writer) {
    this.name = name;
    this.branchRef = `refs/remotes/${name}/${project.policy.branch}`;
    this.#project = project;
    this.#writer = writer;
  }

  /** Fetches the branch and the tags, and gives the tags' names. A shallow clone would hide commits, so it is deepened. */
  async fetch(): Promise<Set<string>> {
    const { repository, policy } = this.#project;
    const gitDir = resolve(repository.root, (await repository.run(["rev-parse", "--git-common-dir"])).trim());
    const result = await this.#writer.withLock(`${gitDir}/chant/ci-fetch`, async () => {
      const depth = (await repository.isShallow()) ? ["--unshallow"] : [];
      const options = ["--no-tags", "--prune", "--no-prune-tags", "--no-recurse-submodules", ...depth];
      const refspecs = [`+refs/heads/${policy.branch}:${this.branchRef}`, "+refs/tags/ci/*:refs/tags/ci/*"];
      return repository.attempt(["fetch", ...options, "--end-of-options", this.name, ...refspecs], NETWORK);
    });
    if (result.exitCode === 0) return listTags(repository);
    if (result.stderr.includes("couldn't find remote ref"))
      throw unknownBranch(this.#project, `on ${this.name}`);
    throw new ChantError("git-failed", `can't fetch from ${this.name}: ${complaintOf(result)}`, {
      remedy: "Check the remote's address and credentials.",
    });
  }

  /**
   * Pushes the tags unforced, and gives the names of those that another tick pushed first. They are made
   * as bare objects, so that one which the remote refuses never counts in this clone.
   */
  async push(tags: readonly Tag[]): Promise<Set<string>> {
    const { repository } = this.#project;
    const tagger = await committerIdent(repository);
    const refspecs: string[] = [];
    for (const { name, commit, message } of tags) {
      const input = `object ${commit}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${message}`;
      refspecs.push(`${(await repository.run(["mktag"], { input })).trim()}:refs/tags/${name}`);
    }
    const options = ["--porcelain", "--no-follow-tags", "--no-recurse-submodules", "--end-of-options"];
    const result = await repository.attempt(["push", ...options, this.name, ...refspecs], NETWORK);

    const present = await this.fetch();
    const refused = [...result.stdout.toString().matchAll(/^!\t\w+:refs\/tags\/(\S+)\t(.*)$/gm)];
    const missing = tags.filter(({ name }) => !present.has(name)).map(({ name }) => name);
    if (missing.length === 0) return new Set(refused.map(([, name = ""]) => name));
    const reason = refused.find(([, name]) => name === missing[0])?.[2] ?? complaintOf(result);
    throw new ChantError("ci-push-refused", `${this.name} did not take ${missing.join(", ")}: ${reason}`, {
      remedy:
        "The push needs contents: write, and workflow write access for a commit whose workflows differ.",
    });
  }
}
