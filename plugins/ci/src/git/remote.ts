import { resolve } from "node:path";
import { committerIdent } from "@chant-host/lib/git/identity";
import { pushRefs } from "@chant-host/lib/git/remote";
import type { RefUpdate } from "@chant-host/lib/git/remote";
import { ChantError } from "chant-host/plugin";
import type { GitResult, Writer } from "chant-host/plugin";
import { unknownBranch } from "../project.ts";
import type { Project } from "../project.ts";
import { listTags } from "./tags.ts";
import type { Tag } from "./tags.ts";

const NETWORK = { env: { GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" }, timeoutMs: 600_000 };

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
    const updates: RefUpdate[] = [];
    for (const { name, commit, message } of tags) {
      const input = `object ${commit}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${message}`;
      updates.push({ ref: `refs/tags/${name}`, object: (await repository.run(["mktag"], { input })).trim() });
    }
    const failures = await pushRefs(repository, this.name, updates);

    const present = await this.fetch();
    const names = tags.map(({ name }) => name);
    const missing = names.filter((name) => !present.has(name));
    if (missing.length === 0)
      return new Set(names.filter((name) => failures.get(`refs/tags/${name}`)?.state === "rejected"));
    const reason = failures.get(`refs/tags/${missing[0]}`)?.reason ?? "it is gone again";
    throw new ChantError("ci-push-refused", `${this.name} did not take ${missing.join(", ")}: ${reason}`, {
      remedy:
        "The push needs contents: write, and workflow write access for a commit whose workflows differ.",
    });
  }
}
