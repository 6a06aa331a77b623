import { createHash } from "node:crypto";
import { posix } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Integrity, Tree } from "chant-host/plugin";

const LEFT_OUT = new Set(["node_modules", ".git"]);

type Content = (path: string) => Promise<Buffer>;

function unhashable(message: string, remedy: string): ChantError {
  return new ChantError("pin-invalid", message, { remedy });
}

function linkFound(path: string): ChantError {
  return unhashable(
    `${path} is a symbolic link, which could point outside the pin`,
    "Replace it with a copy.",
  );
}

/** The regular files below a directory, as paths from the tree's root. */
export function filesBelow(tree: Tree, dir: string): string[] {
  return tree.list(dir).flatMap(({ name, type }) => {
    const path = posix.join(dir, name);
    if (LEFT_OUT.has(name)) return [];
    if (type === "symlink") throw linkFound(path);
    return type === "directory" ? filesBelow(tree, path) : [path];
  });
}

async function digest(tree: Tree, path: string, algorithm: string, contentOf: Content): Promise<Integrity> {
  const entry = tree.list(posix.dirname(path)).find(({ name }) => name === posix.basename(path));
  if (entry?.type === "symlink") throw linkFound(path);
  const type = tree.typeOf(path);
  if (type === null) throw unhashable(`there is nothing at ${path}`, "Give a path from the workspace root.");

  const hash = createHash(algorithm);
  const files = type === "directory" ? filesBelow(tree, path).sort() : [path];
  if (type === "directory") {
    for (const file of files) {
      const fileHash = createHash(algorithm).update(await contentOf(file));
      hash.update(`${fileHash.digest("hex")} ${posix.relative(path, file)}\n`);
    }
  } else {
    hash.update(await contentOf(path));
  }
  return { value: `${algorithm}-${hash.digest("base64")}`, files: files.length };
}

function algorithmOf(integrity: string | undefined): string {
  return /^sha(384|512)/.exec(integrity ?? "")?.[0] ?? "sha256";
}

function rawContent(tree: Tree): Content {
  return async (file) => (await tree.readBytes(file)) ?? Buffer.alloc(0);
}

export function integrityOf(tree: Tree, path: string, like?: string): Promise<Integrity> {
  return digest(tree, path, algorithmOf(like), rawContent(tree));
}

export async function verifyIntegrity(tree: Tree, path: string, expected: string): Promise<void> {
  const actual = await integrityOf(tree, path, expected);
  if (actual.value === expected) return;

  const withLineFeeds: Content = async (file) => {
    const bytes = await rawContent(tree)(file);
    return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  };
  const message = `${path} does not match its pin: expected ${expected}, computed ${actual.value}`;
  if ((await digest(tree, path, algorithmOf(expected), withLineFeeds)).value === expected) {
    const remedy = `Add "${path}/** -text" to .gitattributes, and check the files out again.`;
    throw unhashable(`${message}; only its line endings differ (CRLF)`, remedy);
  }
  throw unhashable(message, "If the change is meant, put the computed value in the pin.");
}
