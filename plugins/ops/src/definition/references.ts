import type { OutputReference } from "@chant-host/lib/op-step";
import { valueAt } from "@chant-host/lib/objects";
import { ChantError, isJsonObject, pointerTo } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";

function mapReferences(value: Json | undefined, replace: (reference: OutputReference) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item: Json) => mapReferences(item, replace));
  if (!isJsonObject(value)) return value;
  if (value.kind === "step-output-ref" && Array.isArray(value.path)) return replace(value as OutputReference);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, mapReferences(member, replace)]),
  );
}

export function referencesIn(value: Json): OutputReference[] {
  const references: OutputReference[] = [];
  mapReferences(value, (reference) => references.push(reference));
  return references;
}

/** The value with each reference replaced by what that step gave. */
export function withOutputs(value: Json | undefined, outputs: ReadonlyMap<string, object>): unknown {
  return mapReferences(value, ({ step, path }) => {
    const output = valueAt(outputs.get(step), pointerTo(...path));
    if (output !== undefined) return output;
    const given = Object.keys(outputs.get(step) ?? {}).join(", ") || "nothing";
    throw new ChantError(
      "step-failed",
      `${[step, "out", ...path].join(".")} has no value: the step gave ${given}`,
    );
  });
}
