import { ChantError } from "chant-host/plugin";
import type { JsonService } from "chant-host/plugin";
import { SourceText } from "chant-host/plugin-kit";
import { remedyOf } from "../authoring/fault.ts";
import { mentionsIn } from "../modules/mentions.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Failure } from "./protocol.ts";

const MISSING_EXPORT = /^The requested module '(.*)' does not provide an export named '(.*)'$/;
const DENIED = "Access to this API has been restricted";

async function missingExport(
  { entry, message }: Failure,
  program: ProgramBuilder,
): Promise<ChantError | null> {
  const [, specifier, name] = MISSING_EXPORT.exec(message) ?? [];
  if (specifier === undefined) return null;
  for (const file of [entry, ...program.files.keys()]) {
    const mentions = mentionsIn(new SourceText("file.mjs", program.files.get(file)?.code ?? ""));
    const names = mentions.flatMap((mention) => (mention.specifier === specifier && mention.names) || []);
    const found = names.find((candidate) => candidate.name === name);
    if (!found) continue;
    return new ChantError("import-unresolved", `"${specifier}" has no export "${name}"`, {
      location: await program.locate(file, found.offset),
      remedy: "Correct the name. If it is a type, write `import type` or `export type`.",
    });
  }
  return null;
}

/** What a source threw in the child, as a located error. `isBlind` says that it had none of the host's variables. */
export async function errorOf(
  failure: Failure,
  program: ProgramBuilder,
  json: JsonService,
  isBlind: boolean,
): Promise<ChantError> {
  const missing = await missingExport(failure, program);
  if (missing) return missing;
  const { entry, stack, fault, message } = failure;
  const location = (await program.locateFrame(stack)) ?? { file: entry, line: 1, column: 1 };
  if (fault) return new ChantError(fault.code, message, { location, remedy: remedyOf(fault, json) });
  if (failure.message.includes(DENIED)) {
    return new ChantError("sandbox-denied", `the sandbox stopped ${location.file}: ${failure.message}`, {
      location,
      remedy:
        "Sandboxed sources may read the project, and may not write, start processes or use the network.",
    });
  }
  const wantsVariables = isBlind && program.files.get(location.file)?.code.includes("process.env");
  return new ChantError("source-failed", `${location.file} failed when it ran: ${failure.message}`, {
    location,
    remedy: wantsVariables
      ? "Correct the source there. Outside a build it sees none of your variables, so take those as build parameters."
      : "Correct the source there.",
  });
}
