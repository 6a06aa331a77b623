import { ChantError } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { shallowError } from "chant-host/plugin-kit/git";
import type { GitHistory, RevisionRange, WalkOptions } from "../contract.ts";

type AncestryReaders = Pick<GitHistory, "walk" | "commonAncestor" | "mergeBase" | "range">;

export function ancestryReaders(repository: Repository): AncestryReaders {
  /** The revisions go on stdin, so there may be any number. */
  async function walk(
    revisions: readonly string[],
    { flags = [], paths = [] }: WalkOptions = {},
  ): Promise<Map<string, string[]>> {
    if (revisions.length === 0) return new Map();
    const args = ["--literal-pathspecs", "rev-list", "--parents", "--stdin", ...flags, "--", ...paths];
    const listing = await repository.run(args, { input: `${revisions.join("\n")}\n` });
    const rows = listing
      .split("\n")
      .filter(Boolean)
      .map((row) => row.split(" "));
    return new Map(rows.map(([commit = "", ...parents]) => [commit, parents]));
  }

  async function commonAncestor(...commits: readonly string[]): Promise<string | null> {
    if (new Set(commits).size === 1) return commits[0] ?? null;
    const { stdout } = await repository.attempt(["merge-base", ...commits]);
    return stdout.toString().trim() || null;
  }

  async function mergeBase(spec: string, start: string, head: string): Promise<string> {
    const base = await commonAncestor(start, head);
    if (base !== null) return base;
    if (await repository.isShallow()) throw shallowError(spec);
    throw new ChantError("revision-unknown", `the two ends of ${spec} have no commit in common`, {
      remedy: "Give two revisions of one history.",
    });
  }

  async function range(spec: string): Promise<RevisionRange> {
    const [, first = spec, dots, second] = /^(.*?)(\.{2,3})(.*)$/s.exec(spec) ?? [];
    if (first === "" || first.startsWith("-")) {
      throw new ChantError("revision-unknown", `${JSON.stringify(spec)} does not start with a revision`, {
        remedy: "Give a range such as origin/main..HEAD.",
      });
    }
    const [start, head] = await Promise.all([
      repository.resolve(first),
      repository.resolve(second || "HEAD"),
    ]);
    return { start, base: dots === "..." ? await mergeBase(spec, start, head) : start, head };
  }

  return { walk, commonAncestor, mergeBase, range };
}
