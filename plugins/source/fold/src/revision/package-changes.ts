/** Which installed packages would be others in a checkout of the revision, by the files that say what to install. */
import { posix } from "node:path";
import type { JsonObject, Tree } from "chant-host/plugin";
import { objectIn, parseJson } from "chant-host/plugin-kit";
import type { Checkout } from "./checkout.ts";

export const MANIFEST = "package.json";
export const DEPENDENCY_FIELDS: readonly string[] = [
  "dependencies",
  "optionalDependencies",
  "peerDependencies",
];

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
const BINARY_LOCKFILE = "bun.lockb";
const ASKING_FIELDS = [
  ...DEPENDENCY_FIELDS,
  "devDependencies",
  "overrides",
  "resolutions",
  "pnpm",
  "patchedDependencies",
];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];
const PATCH_DIRECTORIES = ["patches", ".yarn/patches"];
const ANY_SIZE = { maxBytes: Infinity };
/** Such lines, as `"dev": true`, come and go without changing a file. */
const FLAG_OR_BRACKET = /^\D*(?:true|false|[[\]{}])$/;
const POSSIBLE_NAME = /(?:@[\w.-]+\/)?[\w.-]+/g;

export interface PackageChange {
  readonly file: string;
  concerns(name: string): boolean;
}

export async function manifestIn(tree: Tree, dir: string): Promise<JsonObject> {
  return Object(parseJson((await tree.readText(posix.join(dir, MANIFEST))) ?? "{}")) as JsonObject;
}

/** Every lockfile shows its nesting by indentation. Each line is keyed by all that enclose it, and given with the nearest. */
function entriesOf(text: string): Map<string, string> {
  const entries = new Map<string, string>();
  const enclosing: { indent: number; content: string }[] = [];
  for (const line of text.split(/,?\r?\n/)) {
    const [indent, content] = [line.search(/\S/), line.trim()];
    if (indent < 0) continue;
    while ((enclosing.at(-1)?.indent ?? -1) >= indent) enclosing.pop();
    // Either way it is installed.
    enclosing.push({ indent, content: content.replace(/^("?)devDependencies/, "$1dependencies") });
    const path = enclosing.map((entry) => entry.content);
    if (!FLAG_OR_BRACKET.test(content)) entries.set(path.join("\n"), path.slice(-2).join(" "));
  }
  return entries;
}

/** Names each package on a line that only one of the texts has. */
function changeBetween(file: string, then: string, now: string): PackageChange[] {
  if (then === now) return [];
  const sides = [entriesOf(then), entriesOf(now)];
  const lines = sides.flatMap((side) => [...side].filter(([key]) => !sides.every((other) => other.has(key))));
  const names = new Set(lines.flatMap(([, text]) => text.match(POSSIBLE_NAME) ?? []));
  return names.size === 0 ? [] : [{ file, concerns: (name) => names.has(name) }];
}

async function inLockfile(checkout: Checkout, file: string): Promise<PackageChange[]> {
  if (checkout.isUnversioned(file)) return [];
  const [then, now] = await Promise.all(
    [checkout, checkout.disk].map((tree) => tree.readText(file, ANY_SIZE)),
  );
  return changeBetween(file, then ?? "", now ?? "");
}

async function inManifest(checkout: Checkout, dir: string): Promise<PackageChange[]> {
  const file = posix.join(dir, MANIFEST);
  const [then, now] = await Promise.all([manifestIn(checkout, dir), manifestIn(checkout.disk, dir)]);
  // Such a script may patch any package.
  const isScriptChanged = (name: string): boolean =>
    objectIn(then, "scripts")?.[name] !== objectIn(now, "scripts")?.[name];
  if (INSTALL_SCRIPTS.some(isScriptChanged)) return [{ file, concerns: () => true }];
  const askedBy = (manifest: JsonObject): string =>
    JSON.stringify(
      ASKING_FIELDS.map((field) => manifest[field] ?? {}),
      null,
      1,
    );
  return changeBetween(file, askedBy(then), askedBy(now));
}

/** Yarn's lock doesn't say where a package goes. That depends on what every workspace asks for. */
async function inYarnWorkspaces(checkout: Checkout, dir: string): Promise<PackageChange[]> {
  const repository = checkout.parts[0]?.repository;
  if (!repository || !checkout.disk.typeOf(posix.join(dir, "yarn.lock"))) return [];
  const options = { cwd: posix.join(checkout.root, dir) };
  const manifests = ["-z", "--", `*/${MANIFEST}`];
  const listings = await Promise.all([
    repository.run(["diff-index", "--name-only", "--relative", checkout.commit, ...manifests], options),
    repository.run(["ls-files", "--others", "--exclude-standard", ...manifests], options),
  ]);
  const dirs = listings
    .join("")
    .split("\0")
    .filter(Boolean)
    .map((path) => posix.join(dir, path, ".."));
  return (await Promise.all(dirs.map((member) => inManifest(checkout, member)))).flat();
}

async function differs(checkout: Checkout, file: string): Promise<boolean> {
  if (checkout.isUnversioned(file)) return false;
  const [then, now] = await Promise.all(
    [checkout, checkout.disk].map((tree) => tree.readBytes(file, ANY_SIZE)),
  );
  return then && now ? !then.equals(now) : then !== now;
}

/** A patch is named after its package, with `+`, `__` or `-` for the slash. */
async function inPatches(checkout: Checkout, dir: string): Promise<PackageChange[]> {
  const words = (text: string): string => `-${text}-`.replaceAll(/[^a-z\d]+/gi, "-");
  const entries = [checkout, checkout.disk].flatMap((tree) => tree.list(dir));
  const changes: PackageChange[] = [];
  for (const patch of new Set(entries.flatMap(({ name }) => (name.endsWith(".patch") ? name : [])))) {
    const file = posix.join(dir, patch);
    if (await differs(checkout, file))
      changes.push({ file, concerns: (name) => words(patch).includes(words(name)) });
  }
  return changes;
}

export async function packageChangesIn(checkout: Checkout, dir: string): Promise<PackageChange[]> {
  const binary = posix.join(dir, BINARY_LOCKFILE);
  const changes = await Promise.all([
    ...LOCKFILES.map((name) => inLockfile(checkout, posix.join(dir, name))),
    ...PATCH_DIRECTORIES.map((name) => inPatches(checkout, posix.join(dir, name))),
    inManifest(checkout, dir),
    inYarnWorkspaces(checkout, dir),
  ]);
  const unknown = (await differs(checkout, binary)) ? [{ file: binary, concerns: () => true }] : [];
  return [...changes.flat(), ...unknown];
}
