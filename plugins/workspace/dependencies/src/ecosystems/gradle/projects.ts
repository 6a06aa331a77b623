import { posix } from "node:path";
import type { ChantError, Tree } from "chant-host/plugin";
import { groupBy, isWithin, joinPath, readManifestText } from "chant-host/plugin-kit";
import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { below, parentOf } from "../../files/paths.ts";
import { nearestAbove, unreadable } from "../../formats/readings.ts";
import { Build, isBuildScript } from "./build.ts";
import { Conventions } from "./conventions.ts";
import { listsProjects, mentionsIn, pathsIn } from "./script.ts";
import type { Mention } from "./script.ts";

const SETTINGS = /(?:^|\/)settings\.gradle(?:\.kts)?$/;
const MAKES_PLUGINS = /kotlin-dsl|(?:java|groovy)-gradle-plugin/;
const PLUGIN_SOURCE = /\/src\/main\/.*\.(?:kt|kts|java|groovy|gradle)$/;
const NAMES_A_PROJECT = /\b(?:project|findProject)\s*\(\s*(?:path\s*[:=]\s*)?["']:/;

interface Project {
  readonly scripts: PackageManifest[];
  readonly needsPaths: Need[];
  readonly inputs: Need[];
  readonly settings: string[];
  readonly doubts: ChantError[];
}

/** Gathers what each project of one build needs. */
class Needs {
  readonly projects: Map<string, Project>;

  constructor(
    private readonly build: Build,
    scripts: readonly PackageManifest[],
  ) {
    const own = groupBy(scripts, ({ path }) => parentOf(path));
    this.projects = new Map(
      build.projects.map((dir) => [
        dir,
        { scripts: own.get(dir) ?? [], needsPaths: [], inputs: [], settings: [], doubts: [] },
      ]),
    );
  }

  /** A project's own script may also configure those below it, or any other. */
  addOwn(script: PackageManifest, conventions: Conventions): void {
    const dir = parentOf(script.path);
    const inner = this.build.projectsWithin(dir);
    for (const other of inner)
      this.projects.get(other)?.inputs.push({ target: `/${script.path}`, source: script, at: 0 });
    const configured = conventions.configuredBy(script);
    const others = configured.filter((other) => !isWithin(other, dir));
    for (const other of others) this.projects.get(other)?.settings.push(script.path);
    for (const mention of mentionsIn(script)) this.#add(script, mention, [dir], [...inner, ...others]);
  }

  /** A shared script or a plugin counts for the projects that apply it. */
  addShared(script: PackageManifest, conventions: Conventions): void {
    const dirs = conventions.usersOf(script);
    for (const dir of this.build.projects)
      this.projects.get(dir)?.inputs.push({ target: `/${script.path}`, source: script, at: 0 });
    const { dir: root, projects } = this.build;
    // It may name a project in a function that it calls for each of the others.
    const isForAll = dirs.includes(root) && conventions.reachesFurther(script);
    for (const mention of mentionsIn(script)) {
      const isNamed = mention.project !== null && !("anyOf" in mention.project);
      this.#add(script, mention, isForAll && isNamed ? projects : dirs, projects);
    }
  }

  addToAll(need: Need, isUser: (project: Project) => boolean = () => true): void {
    for (const project of this.projects.values()) if (isUser(project)) project.needsPaths.push(need);
  }

  #add(source: PackageManifest, mention: Mention, own: readonly string[], all: readonly string[]): void {
    const { project, within, at } = mention;
    const from = parentOf(source.path);
    const users = typeof within === "string" ? { own, all }[within] : this.build.find(within, from);
    // What many projects are given can't be told from a tool, and would put each of them in a cycle.
    const development = mention.development || users.length > 1;
    for (const dir of users) {
      const user = this.projects.get(dir);
      const found = this.#meantBy(project, from, dir);
      for (const other of found) user?.needsPaths.push({ target: `/${other}`, development, source, at });
      // `projects.forEach` is no accessor.
      const isLost = found.length === 0 && !(project && "accessor" in project);
      if (isLost) user?.doubts.push(unreadable(source, "this project is known only by running Gradle", at));
    }
  }

  #meantBy(project: Mention["project"], from: string, user: string): readonly string[] {
    if (project === null) return [];
    if (!("anyOf" in project)) return this.build.find(project, from);
    const isWhole = project.anyOf === "build" || user === this.build.dir;
    return isWhole ? this.build.projects : this.build.projectsWithin(user);
  }
}

async function readFile(tree: Tree, path: string): Promise<PackageManifest> {
  return { path, text: (await readManifestText(tree, path)) ?? "" };
}

function statedBy(build: Build, included: Build): Omit<Need, "target"> {
  return {
    source: build.settings,
    at: build.includedBuilds.find(({ dir }) => dir === included.dir)?.at ?? 0,
  };
}

/** An included build that makes no plugins gives libraries to the projects that name them. */
function addLibraries(needs: Needs, build: Build, included: Build, catalog: PackageManifest): void {
  const stated = statedBy(build, included);
  for (const dir of included.projects) {
    const name = (dir === included.dir && included.title) || posix.basename(dir);
    const isNamedIn = ({ text }: PackageManifest): boolean =>
      text.includes(`:${name}`) || text.includes(`"${name}"`);
    const isForAll = isNamedIn(catalog) || isNamedIn(build.settings);
    needs.addToAll(
      { ...stated, target: `/${dir}` },
      (project) => isForAll || project.scripts.some(isNamedIn),
    );
  }
}

function describe(build: Build, { projects }: Needs, tree: Tree): Package[] {
  const others = build.projects.filter((dir) => dir !== build.dir);
  const gathers =
    others.length === 0 ? undefined : { label: "the Gradle build", globs: others.map((dir) => `/${dir}`) };
  // The other paths of the settings say where projects and included builds are.
  const catalogs = pathsIn(build.settings, build.dir).filter(({ target }) => target.endsWith(".toml"));
  return [...projects].map(([dir, { scripts, needsPaths, inputs, settings, doubts }]) => ({
    name: null,
    title: dir === build.dir ? build.title : below(build.dir, dir),
    dir: `/${dir}`,
    needsNames: [],
    needsPaths,
    inputs,
    settings: settings.length === 0 ? undefined : settings,
    mentions: [...catalogs, ...scripts.flatMap((script) => pathsIn(script, build.dir))],
    doubts: doubts.length === 0 ? undefined : doubts,
    gathers: dir === build.dir ? gathers : undefined,
    codeless:
      tree.typeOf(joinPath(dir, "src")) === null &&
      build.projectsWithin(dir).some((other) => other !== dir && other !== build.dir),
  }));
}

export default async function readProjects(
  manifests: readonly PackageManifest[],
  tree: Tree,
  files: readonly string[],
): Promise<Reading[]> {
  // A script with no settings above it is a build by itself, and so is buildSrc.
  const roots = new Map(
    manifests
      .filter(({ path }) => SETTINGS.test(path))
      .map((settings) => [parentOf(settings.path), settings]),
  );
  for (const script of manifests
    .filter(({ path }) => isBuildScript(path))
    .sort((a, b) => a.path.length - b.path.length)) {
    const dir = parentOf(script.path);
    if (!roots.has(dir) && (dir.endsWith("buildSrc") || !nearestAbove(roots, script.path)))
      roots.set(dir, script);
  }
  const scriptsOf = groupBy(
    manifests.filter(({ path }) => !SETTINGS.test(path)),
    ({ path }) => nearestAbove(roots, path),
  );
  const builds = new Map(
    [...roots].map(([dir, root]) => [dir, new Build(root, scriptsOf.get(root) ?? [], tree)]),
  );

  const scriptsIn = ({ settings }: Build): PackageManifest[] => scriptsOf.get(settings) ?? [];
  const makesPlugins = (build: Build): boolean =>
    build.dir.endsWith("buildSrc") || scriptsIn(build).some(({ text }) => MAKES_PLUGINS.test(text));

  const readings = new Map<PackageManifest, Reading>();
  for (const build of builds.values()) {
    const dirs = [joinPath(build.dir, "buildSrc"), ...build.includedBuilds.map(({ dir }) => dir)];
    const included = dirs.flatMap((dir) => builds.get(dir) ?? []);
    const makers = included.filter(makesPlugins);
    const sourcePaths = makers.flatMap(({ dir }) =>
      files.filter((path) => isWithin(path, dir) && PLUGIN_SOURCE.test(path)),
    );
    const sources = await Promise.all(sourcePaths.map((path) => readFile(tree, path)));
    const catalog = await readFile(tree, joinPath(build.dir, "gradle/libs.versions.toml"));
    const own = scriptsIn(build).filter(({ path }) => isBuildScript(path));
    const shared = scriptsIn(build).filter(({ path }) => !isBuildScript(path) && !PLUGIN_SOURCE.test(path));
    const conventions = new Conventions(build, {
      own,
      shared: [...shared, ...sources],
      registering: makers.flatMap(scriptsIn),
      catalog,
    });

    const needs = new Needs(build, own);
    for (const script of own) needs.addOwn(script, conventions);
    const naming = sources.filter(({ text }) => NAMES_A_PROJECT.test(text) || listsProjects(text));
    for (const script of [...shared, ...naming]) needs.addShared(script, conventions);
    for (const other of included) {
      if (!makers.includes(other)) addLibraries(needs, build, other, catalog);
      else
        for (const dir of other.projects)
          needs.addToAll({ ...statedBy(build, other), target: `/${dir}`, development: true });
    }
    readings.set(build.settings, describe(build, needs, tree));
  }
  return manifests.map((manifest) => readings.get(manifest) ?? []);
}
