/** A run that stands in for a trusted one must not give another result for want of a variable. */
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { someOf } from "chant-host/plugin-kit";
import type { Session } from "../session.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Job, VariableRead } from "./protocol.ts";

const CODE = "variable-withheld";
/** No source reads these, but dates and sorting go by them. */
const LOCALE = ["TZ", "LANG", "LC_ALL", "LC_MESSAGES"];

export function localeOf({ env }: Plugin): Plugin["env"] {
  return Object.fromEntries(LOCALE.map((name) => [name, env[name]]));
}

export function variablesFor({ plugin, options }: Session): Pick<Job, "variables" | "withheld"> {
  if (!options.likeTrusted) return {};
  const { variables: passed, hasNoOthers } = options.likeTrusted;
  const set = Object.entries(plugin.env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const isGiven = (name: string): boolean => passed.includes(name) || LOCALE.includes(name);
  const withheld = set.map(([name]) => name).filter((name) => !isGiven(name) && name !== "CHANT_ENV");
  return {
    variables: Object.fromEntries(set.filter(([name]) => isGiven(name))),
    withheld: hasNoOthers ? [] : withheld,
  };
}

export async function judgeReads(
  { options }: Session,
  { withheld = [] }: Job,
  program: ProgramBuilder,
  reads: readonly VariableRead[],
): Promise<void> {
  const missed = reads.filter(({ name }) => withheld.includes(name));
  if (missed[0]) {
    const names = missed.map(({ name }) => name);
    const isWhole = names.length > 1 && names.length === withheld.length;
    const what = isWhole ? "the whole environment" : someOf(names);
    throw new ChantError(
      CODE,
      `the sources read ${what}, which a build would have and the sandbox withholds`,
      {
        location: await program.locateFrame(missed[0].stack),
        remedy: isWhole
          ? "Add --sandbox, under which they have only the variables that --pass-env names."
          : `If both sides may see that, add ${names.map((name) => `--pass-env ${name}`).join(" ")}.`,
      },
    );
  }
  for (const { name, stack } of reads.filter(({ name }) => name !== "CHANT_ENV")) {
    const place = await program.locateFrame(stack);
    const why = options.likeTrusted?.hasNoOthers ? "was not passed" : "is not set";
    if (place) options.onOutput?.(`${place.file}:${place.line}:${place.column} reads ${name}, which ${why}`);
  }
}
