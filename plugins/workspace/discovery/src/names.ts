import { claimName, toName } from "chant-host/plugin-kit";
import type { Packages } from "./survey/packages.ts";

/** These say where in a project something is, and not which project. */
const MEANINGLESS = /^(?:src|source|pkg|main|code|v\d+)$/i;
const MAX_LENGTH = 40;

/** Its end, from the start of a word if there is one. */
function shortened(name: string): string {
  return name.length <= MAX_LENGTH ? name : name.slice(-MAX_LENGTH - 1).replace(/^[^-]*-|^./, "");
}

/** For a directory whose whole path says nothing. It stands for the workspace only if it may be the main project. */
function nameByPlace(workspaceName: string, packages: Packages, segments: readonly string[]): string {
  if (segments.length === 0) return "root";
  if (segments[0] === "pkg") return segments.join("-");
  const isBesideMain = packages.at(".").some(({ codeless }) => !codeless);
  return isBesideMain ? [workspaceName, ...segments].join("-") : workspaceName;
}

/** The best first: the project's own name, its directory's, and then ever more of its path. */
function candidatesFor(workspaceName: string, packages: Packages, dir: string): string[] {
  const segments = dir === "." ? [] : dir.split("/");
  const telling = segments.slice(0, segments.findLastIndex((segment) => !MEANINGLESS.test(segment)) + 1);
  const title = packages.titleOf(dir);
  const own = title !== undefined && !MEANINGLESS.test(title) ? title : telling.at(-1);
  const first = toName(own ?? nameByPlace(workspaceName, packages, segments), "member");
  const short = first.slice(workspaceName.length + 1);
  const isPrefixed = first.startsWith(`${workspaceName}-`) && !MEANINGLESS.test(short);

  const tails = segments.map((_segment, index) => segments.slice(-index - 1).join("-"));
  const longer = tails
    .filter((tail) => !MEANINGLESS.test(tail))
    .map((tail) => toName(shortened(tail), first));
  return [...(isPrefixed ? [short] : []), first, ...(dir === "." ? ["root"] : longer)];
}

/** By directory, a name that is not taken. Those nearer the root choose first, but the root itself last. */
export function nameProjects(
  workspaceName: string,
  packages: Packages,
  dirs: readonly string[],
  taken: Set<string>,
): Map<string, string> {
  const depthOf = (dir: string): number => (dir === "." ? Number.MAX_SAFE_INTEGER : dir.split("/").length);
  const choosers = [...dirs]
    .sort((a, b) => depthOf(a) - depthOf(b))
    .map((dir) => ({ dir, candidates: candidatesFor(workspaceName, packages, dir) }));
  const names = new Map<string, string>();
  for (const {
    dir,
    candidates: [best = ""],
  } of choosers)
    if (!taken.has(best)) names.set(dir, claimName(best, taken));
  for (const { dir, candidates } of choosers.filter((chooser) => !names.has(chooser.dir)))
    names.set(dir, claimName(candidates.find((name) => !taken.has(name)) ?? candidates[0] ?? "", taken));
  return names;
}
