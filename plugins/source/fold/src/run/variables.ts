/** A run that stands in for a trusted one must not give another result for want of a variable. */
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { Session } from "../session.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Job, VariableRead } from "./protocol.ts";

const CODE = "variable-withheld";
/** No source reads these, but dates and sorting go by them. */
const LOCALE = ["TZ", "LANG", "LC_ALL", "LC_MESSAGES"];

export function localeOf({ env }: Plugin): Plugin["env"] {
  return Object.fromEntries(LOCALE.map((name) => [name, env[name]]));
}

export function variablesFor({ plugin, options }: Session): Job["variables"] {
  const entries = options.likeTrusted?.variables.map((name) => [name, plugin.env[name]] as const);
  return (
    entries &&
    Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined))
  );
}

export async function judgeReads(
  { plugin, options }: Session,
  program: ProgramBuilder,
  all: readonly VariableRead[],
): Promise<void> {
  const reads = all.filter(({ name }) => name !== "CHANT_ENV" && !LOCALE.includes(name ?? ""));
  const withheld = reads.filter(({ name }) => name !== null && Object.hasOwn(plugin.env, name));
  if (withheld[0]) {
    const names = withheld.map(({ name }) => name);
    throw new ChantError(
      CODE,
      `the sources read ${names.join(", ")}, which a build would have and the sandbox withholds`,
      {
        location: await program.locateFrame(withheld[0].stack),
        remedy: `If both sides may see that, add ${names.map((name) => `--pass-env ${name}`).join(" ")}.`,
      },
    );
  }
  const listing = reads.find(({ name }) => name === null);
  if (listing && options.likeTrusted?.variables.length === 0) {
    throw new ChantError(CODE, "the sources go through the whole environment, which the sandbox withholds", {
      location: await program.locateFrame(listing.stack),
      remedy: "Name each variable that they need with --pass-env.",
    });
  }
  for (const { name, stack } of reads) {
    const place = await program.locateFrame(stack);
    const what =
      name === null ? "the environment, which has only what was passed" : `${name}, which is not set`;
    if (place) options.onOutput?.(`${place.file}:${place.line}:${place.column} reads ${what}`);
  }
}
