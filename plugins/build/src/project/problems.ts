import { shownLocation } from "@chant-host/lib/relocate";
import { count } from "@chant-host/lib/text";
import type { ValuePath } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { Location } from "chant-host/plugin";
import type { LocatedProblem, Problem } from "../../contract.ts";
import type { Evaluated } from "./evaluate.ts";
import type { Place } from "./place.ts";

/** Such as `jobs.Tags[0].Key`. */
export function pathText(entity: string, path: ValuePath): string {
  return entity + path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
}

export function positionText({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

/** Gives each problem its place in the source, and the severity that `lint.rules` sets. */
export async function locateProblems(
  problems: readonly Problem[],
  { config, project }: Evaluated,
  place: Place,
): Promise<LocatedProblem[]> {
  const located: LocatedProblem[] = [];
  for (const { entity, path, code, message, remedy, severity: given = "error" } of problems) {
    const severity = config.settings.lint?.rules?.[code] ?? given;
    if (severity === "off") continue;
    const location = shownLocation(place, (await project.trace(entity, path)).key);
    located.push({
      ...location,
      ruleId: code,
      severity,
      entity,
      message: `${pathText(entity, path)}: ${message}`,
      remedy,
    });
  }
  return located;
}

/** The failure of a build with these problems. It carries them all as `diagnostics`. */
export function failureOf(diagnostics: readonly LocatedProblem[]): ChantError | null {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const [first] = errors;
  if (!first) return null;
  const { ruleId, message, remedy, file, line, column } = first;
  const document = { diagnostics };
  if (errors.length === 1)
    return new ChantError(ruleId, message, { location: { file, line, column }, remedy, document });
  return new ChantError("build-invalid", `the sources have ${count(errors.length, "error")}`, {
    remedy: "Nothing was written.",
    document,
  });
}
