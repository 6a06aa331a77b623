import type { Tree } from "chant-host/plugin";
import { joinPath, readManifestText } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";

const IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.+)/gm;
const IMPORTED = /([\w.]+)(?: +as +(\w+))?/g;

/** A script with the repository's modules that it imports, as one text whose names need no module before them. */
export async function withLocalModules(script: PackageManifest, tree: Tree): Promise<string> {
  const texts = new Map([[script.path, script.text]]);
  const prefixes = new Set<string>();
  const aliases: string[] = [];

  async function add(module: string, importer: string): Promise<boolean> {
    const dir = parentOf(module.startsWith(".") ? importer : script.path);
    const [dots = ""] = /^\.*/.exec(module) ?? [];
    const upwards = "../".repeat(Math.max(dots.length - 1, 0));
    const stem = joinPath(dir, upwards + module.slice(dots.length).replaceAll(".", "/"));
    const path = [`${stem}.py`, `${stem}/__init__.py`].find(
      (file) => !file.startsWith("..") && tree.typeOf(file) === "file",
    );
    if (path && !texts.has(path)) texts.set(path, (await readManifestText(tree, path)) ?? "");
    return path !== undefined;
  }

  for (const [path, text] of texts) {
    for (const [, from, list = ""] of text.matchAll(IMPORT)) {
      const isLocal = from !== undefined && (await add(from, path));
      for (const [, name = "", alias] of list.matchAll(IMPORTED)) {
        const module = from === undefined ? name : `${from.replace(/\.$/, "")}.${name}`;
        if (await add(module, path)) prefixes.add(alias ?? name);
        else if (isLocal && alias) aliases.push(`${alias} = ${name}`);
      }
    }
  }
  const whole = [...texts.values(), ...aliases].join("\n");
  return [...prefixes].reduce(
    (text, prefix) => text.replaceAll(new RegExp(`(?<=[\\s(,=*[])${prefix}\\.`, "g"), ""),
    whole,
  );
}
