import type { Need, PackageManifest } from "../../../contract.ts";
import { knownPartOf, pathsMentionedIn } from "../../files/mentions.ts";

const STRING_OR_COMMENT = /("""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[^]*?\*\//g;
const PROJECT =
  /\b(?:project|findProject|evaluationDependsOn)\s*\(\s*(?:path\s*[:=]\s*)?(?:(["'])([^"'\n]*)\1(?!\s*\+)|(?=[^\s)]))/;
const ACCESSOR = /(?<![\w.])projects((?:\.\w+)+)/;
const FOR_ALL = /\b(?:subprojects|allprojects|configure\s*\((?:[^()]|\([^()]*\))*\))\s*\{/;
/** A list of projects, as a value. */
const LISTED = /\b(?:(?:sub|all)projects|childProjects|get(?:Subprojects|Allprojects|ChildProjects))\b/;
const ROOT = /\brootProject\b(?![?!]*\.(?!dependencies\b))/;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const TOKEN = new RegExp(
  [PROJECT, ACCESSOR, FOR_ALL, LISTED, ROOT, STRING, /[{}]/].map(({ source }) => source).join("|"),
  "g",
);
const OPENS_BLOCK = /^\s*\)\s*\{/;
const TASK = /^["']((?::[\w.-]+)+):\w+["']$/;
/** Android's settings that name projects by plain strings. */
const NAMES_PROJECTS = /\b(?:targetProjectPath|dynamicFeatures|assetPacks)\b/;
const PROJECT_PATH = /^["']((?::[\w.-]+)+)["']$/;
const FOR_TOOLS =
  /constraints|test|lint|check|processor|ksp|kapt|task|dependsOn|baseline|dokka|kover|jacoco/i;
const OF_ANOTHER = /(?<!(?<![\w.])(?:project|this))[?!]*\.$/;
const IN_DEPENDENCIES = /\bdependencies\b/;
const GIVEN_TO =
  /\b(?:project|findProject)\s*\(\s*(?:["']([^"'$]+)["']\s*|[^()]*)\)[?!]*\.(?:dependencies|afterEvaluate)\b/;
const ASSIGNED = /\b(?:va[lr]|def) +\w+\s*=\s*$/;

export function listsProjects(code: string): boolean {
  return LISTED.test(code);
}

/** A script's text with spaces for its comments, so that offsets hold. */
export function codeOf({ text }: PackageManifest): string {
  return text.replaceAll(
    STRING_OR_COMMENT,
    (found, string?: string) => string ?? found.replaceAll(/./g, " "),
  );
}

export type Named = { readonly path: string } | { readonly accessor: string };

export interface Mention {
  /** Null for one that is computed. A list may give any project below the one that has it, or any of the build. */
  readonly project: Named | { readonly anyOf: "inner" | "build" } | null;
  /** Whose dependency it is: the script's own project, every project, or the one at a path. */
  readonly within: "own" | "all" | { readonly path: string };
  readonly development: boolean;
  readonly at: number;
}

function projectInString(string: string, before: string): string | undefined {
  if (NAMES_PROJECTS.test(before)) return PROJECT_PATH.exec(string)?.[1];
  return before.includes("dependsOn") ? TASK.exec(string)?.[1] : undefined;
}

/** Whose dependencies a statement adds to, as in `project(":a").dependencies`. */
function projectGivenTo(before: string): Mention["within"] | undefined {
  const given = GIVEN_TO.exec(before);
  if (!given) return undefined;
  return given[1] ? { path: given[1] } : "all";
}

interface Block extends Pick<Mention, "within" | "development"> {
  readonly isDependencies: boolean;
  /** It goes through projects, and may configure each. */
  readonly isLoop: boolean;
}

const TOP: Block = { within: "own", development: false, isDependencies: false, isLoop: false };

/** The statement up to an offset, with the lines that a chain of calls has come from. */
function statementBefore(code: string, at: number): string {
  let start = code.lastIndexOf("\n", at);
  while (start > 0 && /^\s*\??\./.test(code.slice(start, at))) start = code.lastIndexOf("\n", start - 1);
  return code.slice(start + 1, at);
}

/** The projects that a Groovy or Kotlin script names. Scripts are programs, and are never run. */
export function mentionsIn(script: PackageManifest): Mention[] {
  const code = codeOf(script);
  const configuresAll = FOR_ALL.test(code) || listsProjects(code);
  const mentions: Mention[] = [];
  const blocks: Block[] = [];
  let opening: Mention["within"] | undefined;
  for (const { 0: token, 2: path, 3: accessor, index: at } of code.matchAll(TOKEN)) {
    const block = blocks.at(-1) ?? TOP;
    const { within } = block;
    const before = code.slice(code.lastIndexOf("\n", at) + 1, at);
    const isAlone = before.trim() === "";
    const isDependency = block.isDependencies || IN_DEPENDENCIES.test(before);
    const development = block.development || FOR_TOOLS.test(before);
    const literal = path !== undefined && !path.includes("$") ? { path } : null;
    const addList = (): void => {
      const anyOf = OF_ANOTHER.test(statementBefore(code, at).trimEnd()) ? "build" : "inner";
      // Which of them it takes is not known, and to need them all would be a cycle.
      mentions.push({ project: { anyOf }, within, development: true, at });
    };

    if (token === "}") {
      blocks.pop();
    } else if (token === "{") {
      blocks.push({
        within: opening ?? projectGivenTo(before) ?? within,
        // The block that configures a project is no tool's, whatever the project is called.
        development: opening ? block.development : development,
        isDependencies: isDependency,
        isLoop: block.isLoop || (!isDependency && listsProjects(statementBefore(code, at))),
      });
      opening = undefined;
    } else if (token.endsWith("{")) {
      if (block.isDependencies) addList();
      blocks.push(block.isDependencies ? block : { ...block, within: "all", development });
    } else if (/^["']/.test(token)) {
      const owner = projectInString(token, before);
      if (owner) mentions.push({ project: { path: owner }, within, development: true, at });
    } else if (token === "rootProject") {
      const isGiven = code.startsWith(".dependencies", at + token.length);
      if (isGiven)
        mentions.push({ project: { anyOf: "build" }, within: { path: ":" }, development: true, at });
      else if (isDependency) mentions.push({ project: { path: ":" }, within, development, at });
    } else if (accessor === undefined && listsProjects(token)) {
      addList();
    } else if (isAlone && OPENS_BLOCK.test(code.slice(at + token.length))) {
      // `project(":a") { }` configures that project, unless it is a dependency with a closure.
      opening = literal ?? "all";
    } else {
      const project = accessor ? { accessor: accessor.slice(1) } : literal;
      const isForOthers = block.isLoop || (configuresAll && ASSIGNED.test(before));
      const user = project && isForOthers ? "all" : (projectGivenTo(before) ?? within);
      mentions.push({ project, within: user, development: development || isAlone, at });
    }
  }
  return mentions;
}

const FROM_ROOT =
  /(?:\$\{?(?:rootDir|rootProject\.(?:project|root)Dir)\}?\/|rootProject\.files?\(\s*["']|\(\s*rootDir\s*,\s*["'])([^"'$*\n]+)/g;

/** The paths that a script spells out, upwards or from the root of its build. */
export function pathsIn(script: PackageManifest, root: string): Need[] {
  const code = codeOf(script);
  const fromRoot = [...code.matchAll(FROM_ROOT)].map(({ 0: whole, 1: path = "", index: at }) => {
    return {
      target: `/${root}/${knownPartOf(path, code.charAt(at + whole.length))}`,
      source: script,
      at,
      development: true,
    };
  });
  return [...pathsMentionedIn(script), ...fromRoot];
}
