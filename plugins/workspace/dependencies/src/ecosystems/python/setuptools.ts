import type { PackageManifest } from "../../../contract.ts";
import { optionsIn } from "./ini.ts";
import type { Needs } from "./requirements.ts";

interface Setup {
  readonly name: string | null;
  /** The requirements files that it reads. */
  readonly files: string[];
}

const REQUIRING_OPTIONS =
  /^options (?:install_requires|setup_requires|tests_require)$|^options\.extras_require /;

export function readSetupCfg({ text }: PackageManifest, needs: Needs): Setup {
  const setup = { name: null as string | null, files: [] as string[] };
  for (const { section, key, value } of optionsIn(text)) {
    const option = `${section} ${key.replaceAll("-", "_")}`;
    if (option === "metadata name") setup.name = value.trim().split(/\s/)[0] ?? null;
    if (!REQUIRING_OPTIONS.test(option)) continue;
    const files = /^\s*file:([^]*)/.exec(value)?.[1];
    if (files !== undefined) setup.files.push(...(files.match(/[^\s,]+/g) ?? []));
    const items = files === undefined ? value.split(value.trim().includes("\n") ? "\n" : ";") : [];
    for (const item of items.map((line) => line.replace(/(?:^|\s)#.*/, "").trim()))
      needs.add(item, { development: key === "tests_require", at: [key, item] });
  }
  return setup;
}

export const STRING = /"""[^]*?"""|'''[^]*?'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'/;
const PYTHON_TOKEN = new RegExp(`#.*|${STRING.source}|\\b(\\w+)\\s*=(?!=)`, "g");
/** The arguments whose words may be a package's name by chance. */
const DESCRIBING =
  /^(?:name|.*description|keywords|.*packages|package_.*|py_modules|classifiers|author|entry_points)$/i;

/** setup.py is a program, and is never run. So that nothing is missed, each of its strings counts as a possible requirement. */
export function readSetupPy({ text }: PackageManifest, needs: Needs): Setup {
  const files: string[] = [];
  let argument = "";
  for (const { 1: double, 2: single, 3: assigned, index: at } of text.matchAll(PYTHON_TOKEN)) {
    argument = assigned ?? argument;
    const literal = double ?? single;
    if (literal === undefined || DESCRIBING.test(argument)) continue;
    if (/requi.*\.(?:txt|in)$/.test(literal)) files.push(literal);
    // A bare path is more often a file to read than a project.
    else if (!/^[./]|^[\w-]+\//.test(literal)) needs.add(literal.replace(/[{%].*/, ""), { at });
  }
  const [, quoted, variable] = /\bsetup\s*\([^]*?\bname\s*=\s*(?:["']([\w.-]+)["']|(\w+))/.exec(text) ?? [];
  const held = variable && new RegExp(`^\\s*${variable}\\s*=\\s*["']([\\w.-]+)["']`, "m").exec(text)?.[1];
  return { name: quoted ?? held ?? null, files };
}
