/** Which installed packages would be others in a checkout of the revision, by the files that say what to install. */
import { posix } from "node:path";
import type { JsonObject, Tree } from "chant-host/plugin";
import { parseJson } from "chant-host/plugin-kit";
import type { Checkout } from "./checkout.ts";

export const MANIFEST = "package.json";

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
const BINARY_LOCKFILE = "bun.lockb";
const OVERRIDING_FIELDS = ["overrides", "resolutions", "pnpm", "patchedDependencies"];
const PATCH_DIRECTORIES = ["patches", ".yarn/patches"];
const ANY_SIZE = { maxBytes: Infinity };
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
    enclosing.push({ indent, content });
    const path = enclosing.map((entry) => entry.content);
    // Flags such as `"dev": true` come and go, and change no file. Versions and hashes have digits.
    if (/\d/.test(content)) entries.set(path.join("\n"), path.slice(-2).join(" "));
  }
  return entries;
}

function namesLost(before: string, after: string): string[] {
  if (before === after) return [];
  const kept = entriesOf(after);
  return [...entriesOf(before)].flatMap(([key, text]) =>
    kept.has(key) ? [] : (text.match(POSSIBLE_NAME) ?? []),
  );
}

function naming(file: string, names: readonly string[]): PackageChange[] {
  const changed = new Set(names);
  return changed.size === 0 ? [] : [{ file, concerns: (name) => changed.has(name) }];
}

async function inLockfile(checkout: Checkout, file: string): Promise<PackageChange[]> {
  const then = checkout.isUnversioned(file) ? null : await checkout.readText(file, ANY_SIZE);
  if (then === null) return [];
  return naming(file, namesLost(then, (await checkout.disk.readText(file, ANY_SIZE)) ?? ""));
}

async function inOverrides(checkout: Checkout, dir: string): Promise<PackageChange[]> {
  const overridesIn = async (tree: Tree): Promise<string> => {
    const manifest = await manifestIn(tree, dir);
    return JSON.stringify(
      OVERRIDING_FIELDS.map((field) => manifest[field]),
      null,
      1,
    );
  };
  const [then, now] = await Promise.all([overridesIn(checkout), overridesIn(checkout.disk)]);
  return naming(posix.join(dir, MANIFEST), [...namesLost(then, now), ...namesLost(now, then)]);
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
    inOverrides(checkout, dir),
  ]);
  const unknown = (await differs(checkout, binary)) ? [{ file: binary, concerns: () => true }] : [];
  return [...changes.flat(), ...unknown];
}
