import { join } from "node:path";
import type { ProjectSettings } from "chant-host/contracts/fold";
import type { CommandCall, PlannedFile, Tree } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import { GENERATED_MARK } from "../../../shared/project-files.ts";
import type { Lexicon } from "../../contract.ts";
import { handWrittenPaths } from "../project/hand-written.ts";
import { loadLexicons } from "../project/lexicons.ts";
import { digestOf, isUnedited, skillFiles, withLineFeeds } from "./skills.ts";
import { planTsconfig } from "./tsconfig.ts";
import { typeFiles, TYPES_DIRECTORY } from "./types.ts";

type Call = CommandCall<{ readonly dryRun?: boolean }>;

/** Someone's own words are copied aside first. The writer stops, and undoes the rest, if that fails. */
async function planSkill(project: Tree, file: string, content: string): Promise<PlannedFile[]> {
  const path = join(project.root, file);
  const expected = await project.readBytes(file);
  if (expected && withLineFeeds(String(expected)) === content) return [];
  if (!expected || isUnedited(String(expected))) return [{ path, content, expected }];
  return [
    { path: `${path}.${digestOf(expected)}.bak`, content: expected },
    { path, content, expected },
  ];
}

/** What an earlier update wrote for a lexicon that the project no longer has. */
async function planRemovals(project: Tree, kept: ReadonlySet<string>): Promise<PlannedFile[]> {
  const types = project.list(TYPES_DIRECTORY).filter(({ type }) => type === "file");
  const candidates = [
    ...types.map(({ name }) => joinPath(TYPES_DIRECTORY, name)),
    ...project.list("skills").map(({ name }) => `skills/${name}/SKILL.md`),
  ];
  const removals: PlannedFile[] = [];
  for (const file of candidates.filter((candidate) => !kept.has(candidate))) {
    const expected = await project.readBytes(file);
    const text = String(expected ?? "");
    const isOurs = file.startsWith(TYPES_DIRECTORY) ? text.startsWith(GENERATED_MARK) : isUnedited(text);
    if (isOurs) removals.push({ path: join(project.root, file), content: null, expected });
  }
  return removals;
}

/** The types, tsconfig and skills that a project should have. */
export async function planEditorFiles(
  call: Call,
  project: Tree,
  settings: ProjectSettings,
  lexicons: ReadonlyMap<string, Lexicon>,
): Promise<PlannedFile[]> {
  const adopted = await loadLexicons(
    call.plugin,
    [...lexicons.values()].flatMap(({ adopts = [] }) => adopts),
  );
  const types = await typeFiles(call.plugin, settings, new Map([...lexicons, ...adopted]));
  const skills = skillFiles(lexicons);
  const handWritten = await handWrittenPaths(call.plugin, project.root);
  const managed = [...skills].filter(([file]) => !handWritten.includes(join(project.root, file)));
  return [
    ...[...types].map(([file, content]) => ({ path: join(project.root, file), content })),
    ...(await planTsconfig(call, project)),
    ...(await Promise.all(managed.map(([file, content]) => planSkill(project, file, content)))).flat(),
    ...(await planRemovals(project, new Set([...types.keys(), ...skills.keys()]))),
  ];
}
