import { pointerTo } from "chant-host/plugin";
import type { SchemaProblem } from "chant-host/plugin";
import { referencesIn } from "./references.ts";
import type { Op, Phase, Step } from "./types.ts";

interface Surroundings {
  readonly stepTypes: readonly string[];
  /** The ids of the steps that have ended by the time this one starts. */
  readonly finished: ReadonlySet<string>;
  readonly mayStop: boolean;
}

function stepProblem(step: Step, { stepTypes, finished, mayStop }: Surroundings): string | undefined {
  const early = referencesIn(step).find((reference) => !finished.has(reference.step));
  if (early) return `it uses the output of "${early.step}", which no earlier step is called`;
  if (step.kind === "gate")
    return mayStop ? undefined : "a gate can't be in a parallel phase, or in onFailure";
  if (!stepTypes.includes(step.fn))
    return `no enabled plugin runs "${step.fn}"; the step types are ${stepTypes.join(", ")}`;
  return undefined;
}

/** What is wrong with an Op that matches its schema. It is all found before any step runs. */
export function* orderProblems(op: Op, stepTypes: readonly string[]): Generator<SchemaProblem> {
  const ids = new Set<string>();
  function* check(phase: Phase, pointer: string, isRecovery: boolean): Generator<SchemaProblem> {
    const finished = phase.parallel ? new Set(ids) : ids;
    for (const [index, step] of phase.steps.entries()) {
      const id = step.kind === "activity" ? step.id : undefined;
      const repeat = id !== undefined && ids.has(id) ? `an earlier step has the id "${id}" too` : undefined;
      const message =
        repeat ?? stepProblem(step, { stepTypes, finished, mayStop: !phase.parallel && !isRecovery });
      if (message)
        yield {
          pointer: `${pointer}/steps/${index}`,
          part: "value",
          message: `in phase "${phase.name}", ${message}`,
        };
      if (id !== undefined) ids.add(id);
    }
  }
  for (const key of ["phases", "onFailure"] as const) {
    for (const [index, phase] of (op[key] ?? []).entries())
      yield* check(phase, pointerTo(key, index), key === "onFailure");
  }
}
