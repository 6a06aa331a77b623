import { mergeBase } from "@chant-host/lib/revision-range";
import type { Repository } from "chant-host/plugin";
import type { Commit, Touch } from "./history.ts";
import type { Range } from "./range.ts";

/**
 * What the range changes although none of its commits does. When base has moved a file, a merge carries an
 * edit of the old path over to the new one, which may belong to another member.
 */
export async function carriedTouches(
  repository: Repository,
  { spec, start, head }: Range,
  commits: readonly Commit[],
): Promise<Touch[]> {
  if (start === undefined || commits.every(({ parents }) => parents.length < 2)) return [];
  const base = await mergeBase(repository, spec, start, head);
  const options = ["-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"];
  const output = await repository.run(["diff-tree", ...options, base, head, "--"]);
  const touched = new Set(commits.flatMap(({ touches }) => touches.map(({ path }) => path)));
  return [...output.matchAll(/([^\0]+)\0([^\0]+)\0/g)]
    .map(([, raw = "", path = ""]) => ({ raw, path }))
    .filter(({ path }) => !touched.has(path));
}
