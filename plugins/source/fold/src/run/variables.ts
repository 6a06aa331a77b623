/** A run that stands in for a trusted one must not give another result for want of a variable. */
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { someOf } from "chant-host/plugin-kit";
import type { Assigned } from "../../contract.ts";
import type { Session } from "../session.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Job, VariableRead } from "./protocol.ts";

const CODE = "variable-withheld";
/** No source reads these, but dates and sorting go by them. */
const LOCALE = ["TZ", "LANG", "LC_ALL", "LC_MESSAGES"];
/** Packages look for many settings of their own. */
const BY_PACKAGE = /^.*\n.*\/node_modules\//;

export function localeOf({ env }: Plugin): Plugin["env"] {
  return Object.fromEntries(LOCALE.map((name) => [name, env[name]]));
}

/** Where the others count as not set, not even their names are given. */
function hidesOthers({ likeTrusted }: Session["options"]): boolean {
  return likeTrusted ? Boolean(likeTrusted.hasNoOthers) : true;
}

export function variablesFor({ plugin, options }: Session): Job["variables"] {
  if (!options.likeTrusted && !(options.run === "sandbox" && options.failOnRefusal)) return undefined;
  const given = [...(options.likeTrusted?.variables ?? []), ...LOCALE];
  const variables: Record<string, string | null> = {};
  for (const [name, value] of Object.entries(plugin.env)) {
    if (value === undefined || name === "CHANT_ENV") continue;
    if (given.includes(name)) variables[name] = value;
    else if (!hidesOthers(options)) variables[name] = null;
  }
  return variables;
}

/**
 * What a file set, for others to see. Where that stands in for a hidden variable, only a run that sees the variable
 * could tell which wins. A build stops there, and any other read takes the host's, as dotenv does.
 */
export function assignedIn(session: Session, file: string, assigned: Assigned): Assigned {
  const { plugin, options } = session;
  if (options.run === "trusted") return assigned;
  const given = variablesFor(session);
  const isContested = ([name, value]: [string, string | null]): boolean =>
    name !== "CHANT_ENV" && given?.[name] === undefined && (plugin.env[name] ?? value) !== value;
  const [name] = Object.entries(assigned).find(isContested) ?? [];
  if (given && name !== undefined) {
    throw new ChantError(CODE, `this sets ${name}, and --sandbox hides from it that you have set that too`, {
      location: { file, line: 1, column: 1 },
      remedy: `Unset ${name}, or leave out --sandbox.`,
    });
  }
  return Object.fromEntries(Object.entries(assigned).filter((entry) => !isContested(entry)));
}

async function refuseWithheld(
  { variables = {} }: Job,
  program: ProgramBuilder,
  reads: readonly VariableRead[],
): Promise<void> {
  const withheld = Object.keys(variables).filter((name) => variables[name] === null);
  const missed = reads.filter(
    ({ name, wantsValue }) => wantsValue && name !== null && withheld.includes(name),
  );
  if (!missed[0]) return;
  const names = missed.map(({ name }) => String(name));
  const isWhole = names.length > 1 && names.length === withheld.length;
  const what = isWhole ? "the whole environment" : someOf(names);
  throw new ChantError(CODE, `the sources read ${what}, which a build would have and the sandbox withholds`, {
    location: await program.locateFrame(missed[0].stack),
    remedy: isWhole
      ? "Add --sandbox, under which they have only the variables that --pass-env names."
      : `If both sides may see that, add ${names.map((name) => `--pass-env ${name}`).join(" ")}.`,
  });
}

/** What the user should hear of a read that found nothing. */
function remarkOn(
  { plugin, options }: Session,
  { name, wantsValue, isFound, stack }: VariableRead,
): string | null {
  if (name === "CHANT_ENV") return null;
  if (name === null) return hidesOthers(options) ? "lists the variables, which --sandbox hides" : null;
  if (plugin.env[name] !== undefined)
    return hidesOthers(options) ? `reads ${name}, which is set, but --sandbox hides it` : null;
  const isMissed = wantsValue && !isFound && !BY_PACKAGE.test(stack);
  return isMissed && options.likeTrusted ? `reads ${name}, which is not set` : null;
}

export async function judgeReads(
  session: Session,
  job: Job,
  program: ProgramBuilder,
  reads: readonly VariableRead[],
): Promise<void> {
  await refuseWithheld(job, program, reads);
  for (const read of reads) {
    const remark = remarkOn(session, read);
    const place = remark && (await program.locateFrame(read.stack));
    if (place) session.options.onOutput?.(`${place.file}:${place.line}:${place.column} ${remark}`);
  }
}
