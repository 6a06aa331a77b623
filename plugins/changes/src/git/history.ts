import { shallowError } from "@chant-host/lib/revision-range";
import type { Repository } from "chant-host/plugin";
import type { Range } from "./range.ts";

/** One line of git's raw diff. */
export interface Touch {
  /** From the git root. */
  readonly path: string;
  /** `:<old mode> <new mode> <old id> <new id> <status>`, taken apart only when a rule asks. */
  readonly raw: string;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  readonly email: string;
  readonly subject: string;
  /** The first `Chant-Agent` trailer. */
  readonly agent: string | null;
  /** What it changed itself. A rename is a deletion and an addition. */
  readonly touches: Touch[];
}

const FIELDS = ["%H", "%P", "%ae", "%s", "%(trailers:key=Chant-Agent,valueonly,unfold)"];

/** Whatever git's config or a branch's `.gitmodules` says, these give every path, once, as written. */
const LOG = [
  "log",
  "-z",
  `--format=%x00${FIELDS.join("%x00")}`,
  "--raw",
  "--root",
  "--no-abbrev",
  "--no-renames",
  "--no-relative",
  "--no-color",
  "--no-mailmap",
  "--no-show-signature",
  "--ignore-submodules=none",
  "--encoding=UTF-8",
];

/** Fields and paths are found by their position, so no text in them can pass for anything else. */
function parseLog(output: string): Commit[] {
  let at = 0;
  const next = (): string => {
    const start = at;
    const end = output.indexOf("\0", start);
    if (end < 0) throw new Error("git's log ends inside a commit");
    at = end + 1;
    return output.slice(start, end);
  };
  const commits: Commit[] = [];
  while (at < output.length) {
    // Git says here that it did not redo a merge of three or more parents.
    const followsOctopus = (commits.at(-1)?.parents.length ?? 0) > 2;
    if (next() !== "" && !followsOctopus) throw new Error("git's log has text between two commits");
    const [id = "", parents = "", email = "", subject = "", trailers = ""] = FIELDS.map(next);
    const agent = trailers.trim().split("\n")[0]?.trim() || null;
    const touches: Touch[] = [];
    if (output[at] === "\n") at += 1;
    while (output[at] === ":") touches.push({ raw: next(), path: next() });
    commits.push({ id, parents: parents.split(" ").filter(Boolean), email, subject, agent, touches });
  }
  return commits;
}

/** Git can't redo a merge of three or more parents, so one answers for its difference from each of them. */
async function addOctopusTouches(repository: Repository, commits: readonly Commit[]): Promise<void> {
  const merges = new Map(
    commits.filter(({ parents }) => parents.length > 2).map((merge) => [merge.id, merge]),
  );
  if (merges.size === 0) return;
  const input = [...merges.keys()].join("\n");
  const output = await repository.run([...LOG, "--diff-merges=separate", "--no-walk", "--stdin"], { input });
  for (const { id, touches } of parseLog(output)) {
    for (const touch of touches) merges.get(id)?.touches.push(touch);
  }
}

/**
 * The range's commits, oldest first. A merge is compared with what git would have made of its parents,
 * which also shows a change that the merge dropped.
 */
export async function readHistory(repository: Repository, range: Range): Promise<Commit[]> {
  const output = await repository.run([...LOG, "--diff-merges=remerge", ...range.commits, "--"]);
  const commits = parseLog(output).reverse();
  // Where a shallow clone's history stops, a commit seems to have no parent.
  const reachesRoot = commits.some(({ parents }) => parents.length === 0);
  if (reachesRoot && (await repository.isShallow())) throw shallowError(range.spec);
  await addOctopusTouches(repository, commits);
  return commits;
}
