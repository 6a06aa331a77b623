import type { IniOption } from "./ini.ts";

const BRACES = /\{([^{}]*)\}/;
const OUTER_COMMA = /[,\n](?![^{]*\})/;
const CONDITION = /^((?:[\w.!,-]|(?<=,) |\{[\w.!, -]*\})+):(?:\s+|$)/;
const SUBSTITUTION = /\{([^{}]+)\}/g;
const MAX_DEPTH = 5;
const MAX_NAMES = 5000;

/** `a{1,2},b` is `a1`, `a2` and `b`. */
function namesIn(list: string): string[] {
  const waiting = list.split(OUTER_COMMA);
  const names: string[] = [];
  for (const name of waiting) {
    const options = waiting.length < MAX_NAMES ? BRACES.exec(name)?.[1]?.split(",") : undefined;
    if (options) waiting.push(...options.map((option) => name.replace(BRACES, option.trim())));
    else if (name.trim() !== "") names.push(name.trim());
  }
  return names;
}

interface Line {
  readonly text: string;
  /** It holds for an environment that has all the factors of one of these. */
  readonly conditions: readonly string[] | undefined;
}

function linesIn(value: string): Line[] {
  const lines = value.replaceAll(/\\\r?\n/g, " ").split("\n");
  return lines
    .map((line) => line.replace(/^\s*;.*|(?:^|\s)#.*/, "").trim())
    .filter(Boolean)
    .map((line) => {
      const [prefix = "", condition] = CONDITION.exec(line) ?? [];
      return { text: line.slice(prefix.length), conditions: condition ? namesIn(condition) : undefined };
    });
}

function holdsFor(environment: string, { conditions }: Line): boolean {
  const factors = environment.split("-");
  const isMet = (factor: string): boolean =>
    factor.startsWith("!") ? !factors.includes(factor.slice(1)) : factors.includes(factor);
  return conditions?.some((condition) => condition.split("-").every(isMet)) ?? true;
}

/** The environments of a tox file, and the settings of each. `{toxinidir}` fills to a dot. */
export class ToxEnvironments {
  /** Those that it lists, that have a section, or that only a condition speaks of. */
  readonly names = new Set<string>();
  /** By section and key. tox takes a key with or without its underscores. */
  readonly #lines = new Map<string, Line[]>();

  constructor(options: readonly IniOption[]) {
    const common: Line[] = [];
    for (const { section, key, value } of options) {
      const lines = linesIn(value);
      const own = section.startsWith("testenv:") ? namesIn(section.slice("testenv:".length)) : [];
      for (const name of [section, ...own.map((environment) => `testenv:${environment}`)])
        this.#lines.set(`${name} ${key.replaceAll("_", "")}`, lines);
      const listed = /^env_?list$/.test(key) ? lines.flatMap((line) => namesIn(line.text)) : [];
      for (const name of [...own, ...listed]) this.names.add(name);
      if (section === "testenv") common.push(...lines);
    }
    // tox also runs an environment that it does not list, if its factors are known.
    for (const line of common) {
      if ([...this.names].some((name) => holdsFor(name, line))) continue;
      for (const name of line.conditions ?? ["py"]) this.names.add(name);
    }
  }

  /** The lines of a setting, by its key without underscores. */
  setting(environment: string, key: string, depth = 0): string[] {
    const section = this.#lines.has(`testenv:${environment} ${key}`) ? `testenv:${environment}` : "testenv";
    return this.#read(environment, section, key, depth);
  }

  #read(environment: string, section: string, key: string, depth: number): string[] {
    const lines = depth > MAX_DEPTH ? [] : (this.#lines.get(`${section} ${key}`) ?? []);
    const fill = (written: string, name: string): string =>
      this.#valueOf(environment, name, depth + 1) ?? written;
    return lines
      .filter((line) => holdsFor(environment, line))
      .flatMap(({ text }) => text.replaceAll(SUBSTITUTION, fill).replaceAll(SUBSTITUTION, fill).split("\n"));
  }

  #valueOf(environment: string, name: string, depth: number): string | undefined {
    if (/^(?:toxinidir|tox_?root)$/.test(name)) return ".";
    if (/^env_?name$/.test(name)) return environment;
    if (name === "/") return name;
    if (name.startsWith("posargs")) return name.slice("posargs:".length);
    const [, section, key] = /^\[(.+)\](.+)$/.exec(name) ?? [];
    if (section && key) return this.#read(environment, section, key.replaceAll("_", ""), depth).join("\n");
    const [, variable, fallback] = /^env:(\w+)(?::(.*))?$/.exec(name) ?? [];
    // To fill a variable from the others would read them all again for each.
    if (variable === undefined || depth > 1) return fallback;
    const assignment = new RegExp(`^${variable}\\s*=\\s*`);
    const line = this.setting(environment, "setenv", depth).findLast((text) => assignment.test(text));
    return line?.replace(assignment, "") ?? fallback;
  }
}
