import { posix } from "node:path";
import type { Kind, Kinds } from "chant-host/contracts/members";
import { MANIFEST_FILE } from "chant-host/plugin";
import type { Tree } from "chant-host/plugin";
import { isWithin, joinPath } from "chant-host/plugin-kit";
import type { SkippedProject } from "../../contract.ts";
import { ancestorsOf, enclosing, isHidden } from "./directories.ts";
import type { Packages } from "./packages.ts";

const NOT_OURS =
  /(?:^|\/)(__\w+__|(?:test[-_]?)?fixtures?|test[-_]?data|testsuite|src\/(?:test|it)|vendor|third_party)(?:\/|$)/i;
const BELOW_TESTS = /^(.*?(?:^|\/)(?:tests?|e2e|spec))\/[^/]+(\/)?/;
const SOURCE_FILE = /\.(?:py|rb|php|go|rs|java|kt|scala|cs|c|cc|cpp|exs?|[cm]?[jt]sx?|html)$/;

export interface Project {
  readonly dir: string;
  /** The highest precedence first. There may be none where a workspace lists it, as Gradle's settings can. */
  readonly claims: readonly Kind[];
  /** The package manager's workspace that lists it. */
  readonly listedBy?: string;
}

export async function claimedDirectories(
  kinds: Kinds,
  packages: Packages,
  directories: readonly string[],
): Promise<Project[]> {
  const projects: Project[] = [];
  for (const dir of directories) {
    const claims = await kinds.claims(dir);
    if (claims.length > 0 || packages.listingOf(dir).listedBy) projects.push({ dir, claims });
  }
  return projects;
}

/** A suite of tests stands directly in their directory, and depends on what it tests. */
function isFixture(packages: Packages, dir: string): boolean {
  const [, tests, isDeep] = BELOW_TESTS.exec(dir) ?? [];
  if (tests === undefined) return false;
  return isDeep !== undefined || !packages.neededBy(dir).some((needed) => !isWithin(needed, tests));
}

function exclusionOf(tree: Tree, packages: Packages, { dir, claims }: Project): string | null {
  const { listedBy, excludedBy } = packages.listingOf(dir);
  if (excludedBy) return `${excludedBy} excludes it`;
  if (listedBy) return null;
  if (isHidden(dir)) return "it is in a hidden directory";
  if (tree.typeOf(joinPath(dir, MANIFEST_FILE)) !== null) return "it is a plugin";
  const holder = NOT_OURS.exec(dir)?.[1];
  if (holder) return `it is in a ${holder} directory`;
  return claims[0]?.name !== "workspace" && isFixture(packages, dir) ? "it is a test fixture" : null;
}

/** The projects that hold source files outside any project within them. At the root, scripts and the like don't count. */
function holdersOfCode({ files }: Packages, projects: ReadonlySet<string>): Set<string> {
  const sources = files.filter((path) => SOURCE_FILE.test(path) && !/\.config\.\w+$|(?:^|\/)\./.test(path));
  return new Set(
    sources.flatMap(
      (path) =>
        enclosing(posix.dirname(path), projects) ?? (/^(?:(?:src|app)\/|[^/]+$)/.test(path) ? "." : []),
    ),
  );
}

/** Whether a directory with projects inside only gathers or builds them, and so does not make them one. */
function isWrapper(
  packages: Packages,
  { dir, claims, listedBy }: Project,
  holdsCode: () => boolean,
): boolean {
  if (claims[0]?.name === "docker") return !holdsCode();
  const described = packages.at(dir);
  if (described.length === 0 || !described.every(({ codeless }) => codeless)) return false;
  if (dir === ".") return true;
  // A workspace of its own, or an image, is one service.
  const isWhole =
    claims.some(({ name }) => name === "docker") || (!listedBy && described.some(({ gathers }) => gathers));
  return !isWhole;
}

/** Picks the outermost projects that should be members. `boundaries` are directories that they must not hold. */
export function chooseProjects(
  tree: Tree,
  packages: Packages,
  candidates: readonly Project[],
  boundaries: readonly string[],
): { chosen: Project[]; skipped: SkippedProject[] } {
  const skipped: SkippedProject[] = [];
  const eligible: Project[] = [];
  for (const project of candidates) {
    const reason = exclusionOf(tree, packages, project);
    if (reason) skipped.push({ dir: project.dir, reason });
    else eligible.push({ ...project, listedBy: packages.listingOf(project.dir).listedBy });
  }

  const all = new Set([...eligible.map(({ dir }) => dir), ...boundaries]);
  const aboveBoundary = ancestorsOf(boundaries);
  const aboveProject = ancestorsOf(all);
  const chosenDirs = new Set<string>();
  let withCode: Set<string> | undefined;
  for (const project of eligible) {
    const { dir } = project;
    const outer = enclosing(dir, chosenDirs);
    const holdsOthers =
      aboveProject.has(dir) && (all.size > 1 || packages.at(dir).some(({ gathers }) => gathers));
    const holdsCode = (): boolean => (withCode ??= holdersOfCode(packages, all)).has(dir);
    if (outer) skipped.push({ dir, reason: `it is inside ${outer}` });
    else if (dir !== "." && aboveBoundary.has(dir)) skipped.push({ dir, reason: "it holds other members" });
    else if (holdsOthers && isWrapper(packages, project, holdsCode))
      skipped.push({ dir, reason: "it only gathers other projects" });
    else chosenDirs.add(dir);
  }
  return { chosen: eligible.filter(({ dir }) => chosenDirs.has(dir)), skipped };
}
