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

function commitOf([
  id = "",
  parents = "",
  email = "",
  subject = "",
  trailers = "",
]: readonly string[]): Commit {
  const agent = trailers.trim().split("\n")[0]?.trim() || null;
  return { id, parents: parents.split(" ").filter(Boolean), email, subject, agent, touches: [] };
}

/** Fields and paths are found by their position, so no text in them can pass for anything else. */
function parseLog(output: string): Commit[] {
  const tokens = output.split("\0");
  const commits: Commit[] = [];
  let touches: Touch[] = [];
  for (let index = 0; index < tokens.length - 1;) {
    const token = (tokens[index] ?? "").trimStart();
    if (token.startsWith(":")) {
      touches.push({ raw: token, path: tokens[index + 1] ?? "" });
      index += 2;
    } else {
      const commit = commitOf(tokens.slice(index + 1, index + 1 + FIELDS.length));
      commits.push(commit);
      touches = commit.touches;
      index += 1 + FIELDS.length;
    }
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
