import { ChantError } from "chant-host/plugin";
import type { Definition, Service } from "../../contract.ts";
import { locateField } from "../box.ts";
import type { Box } from "../box.ts";
import { expandCommand } from "./expand.ts";

/** A variable may hold a secret, so no message shows an expanded word. */
export function define(box: Box, { name, cmd, needs = [], httpPort, duration }: Service): Definition {
  const invalid = (problem: string, remedy: string): ChantError =>
    new ChantError("service-command-invalid", `the command of service "${name}" ${problem}`, {
      location: locateField(box, name, "cmd"),
      remedy,
    });

  const { words, unset } = expandCommand(cmd, box.env);
  if (unset.length > 0)
    throw invalid(
      `needs ${unset.join(", ")}, which the environment lacks`,
      "Set that where you apply the services.",
    );
  const [program, ...args] = words;
  if (!program) throw invalid("names no program", "Start cmd with the program to run.");

  const definition = { name, program, args, needs, httpPort: httpPort ?? null, duration };
  const objection = box.supervisor.objection?.(definition);
  if (objection) throw invalid(`can't be run: ${objection}`, "Move the command into a script.");
  return definition;
}
