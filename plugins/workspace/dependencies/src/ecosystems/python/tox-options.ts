import { posix } from "node:path";
import type { PackageManifest } from "../../../contract.ts";
import { listOf, tableOf, textOf, textsOf } from "../../formats/tables.ts";
import { parseToml } from "../../formats/toml.ts";
import { optionsIn } from "./ini.ts";
import type { IniOption } from "./ini.ts";

const BASE = "env_run_base";

/** A value of the TOML form as the INI form writes it. A list has a line for each item, and a command is a list of words. */
function asIni(value: unknown, separator = "\n"): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map((item) => asIni(item, " ")).join(separator);
  const table = tableOf(value);
  if (table.replace === undefined)
    return Object.entries(table)
      .map(([name, item]) => `${name} = ${asIni(item)}`)
      .join("\n");
  if (table.replace !== "ref") return asIni(table.default, " ");
  const [environment, key] = table.of ? textsOf(table.of).slice(-2) : textsOf([table.env, table.key]);
  return `{[${sectionOf(environment ?? BASE)}]${key}}`;
}

function sectionOf(environment: string): string {
  return environment === BASE ? "testenv" : `testenv:${environment}`;
}

function optionsInToml(settings: unknown): IniOption[] {
  const { legacy_tox_ini: legacy, env_list: listed, env, [BASE]: base } = tableOf(settings);
  const options = Object.entries({ [BASE]: base, ...tableOf(env) }).flatMap(([name, table]) =>
    Object.entries(tableOf(table)).map(([key, value]) => ({
      section: sectionOf(name),
      key,
      value: asIni(value),
    })),
  );
  const indent = /^[ \t]*(?=\[)/m.exec(textOf(legacy) ?? "")?.[0] ?? "";
  const ini = textOf(legacy)?.replaceAll(new RegExp(`^${indent}`, "gm"), "") ?? "";
  return [
    { section: "tox", key: "env_list", value: textsOf(listOf(listed)).join("\n") },
    ...options,
    ...optionsIn(ini),
  ];
}

/** What a manifest sets for tox, in any of its forms. */
export function toxOptionsIn(manifest: PackageManifest): IniOption[] {
  const name = posix.basename(manifest.path);
  if (name === "tox.ini" || name === "setup.cfg") return [...optionsIn(manifest.text)];
  if (name === "tox.toml") return optionsInToml(parseToml(manifest));
  const mayHold = name === "pyproject.toml" && /\btox\b/.test(manifest.text);
  return mayHold ? optionsInToml(tableOf(parseToml(manifest).tool).tox) : [];
}
