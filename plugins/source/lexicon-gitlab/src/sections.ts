/** The top-level keys that are no jobs. Several exports may each give a part of one. */
import { isDeepStrictEqual } from "node:util";
import type { BuiltItem } from "chant-host/contracts/build";
import type { ValuePath } from "chant-host/contracts/fold";
import { assign, Cursor, objectOf } from "chant-host/lexicon-kit";
import type { Json, JsonObject } from "chant-host/plugin";
import type { Declared } from "./declared.ts";

/** One section from the objects that lie at `path` in each part. Two parts may not disagree on a key. */
function merged(id: string, parts: readonly Declared[], path: ValuePath = []): BuiltItem[] {
  const value: Record<string, Json> = {};
  const owners = new Map<string, string>();
  for (const { value: whole, renderer } of parts) {
    for (const [key, given = null] of Object.entries(objectOf(new Cursor(whole).at(...path).value))) {
      const owner = owners.get(key);
      if (owner === undefined) {
        owners.set(key, renderer.entity);
        assign(value, key, given);
      } else if (!isDeepStrictEqual(value[key], given)) {
        const message = `"${owner}" gives this another value, and a pipeline has only one "${id}"`;
        renderer.complain({ code: "value-invalid", message, remedy: "Set it in one place." }, ...path, key);
      }
    }
  }
  const [entity] = owners.values();
  if (entity === undefined) return [];
  const sourceOf: BuiltItem["sourceOf"] = (below) => ({
    entity: owners.get(String(below[0])) ?? entity,
    path: [...path, ...below],
  });
  return [{ id, type: "Section", entity, value, sourceOf }];
}

function includes(pipelines: readonly Declared[]): BuiltItem[] {
  const [first, ...others] = pipelines.filter(({ value }) => value.include != null);
  if (!first) return [];
  const value = [first, ...others].flatMap((part) => part.value.include ?? []);
  const entity = first.entity.name;
  return value.length === 0
    ? []
    : [{ id: "include", type: "Section", entity, value, sourceOf: () => ({ entity, path: ["include"] }) }];
}

/** All but `stages`, in the order in which they are written. */
export function sectionsOf(declared: readonly Declared[]): BuiltItem[] {
  const all = (name: Declared["className"]): Declared[] =>
    declared.filter(({ className }) => className === name);
  return [
    ...includes(all("Pipeline")),
    ...merged("variables", all("Pipeline"), ["variables"]),
    ...merged("default", all("Default")),
    ...merged("workflow", all("Workflow")),
  ];
}

/** One composite's `before_script` is for its own image, and would fail in another composite's. */
function withoutForeignSetUp(one: Declared, only: Declared | undefined): Declared {
  const [own, other] = [one.entity.composite?.instance, only?.entity.composite?.instance];
  const isForeign = own !== undefined && other !== undefined && own !== other && one.className === "Job";
  if (!isForeign || one.value.image === undefined || only?.value.before_script === undefined) return one;
  return { ...one, value: { before_script: [], ...one.value } };
}

/** A composite's default scripts come after the pipeline's, which they would hide once they are in a job. */
function afterShared({ value }: Declared, shared: readonly Declared[]): JsonObject {
  const scripts = ["before_script", "after_script"].flatMap((key) => {
    const first = shared.find((one) => one.value[key] != null)?.value[key];
    return first == null || value[key] == null ? [] : [[key, [first, value[key]].flat()]];
  });
  return { ...value, ...(Object.fromEntries(scripts) as JsonObject) };
}

/** A pipeline has one `default`. Where there are several, that of a composite goes into the composite's own jobs. */
export function withScopedDefaults(declared: readonly Declared[]): readonly Declared[] {
  const defaults = declared.filter(({ className }) => className === "Default");
  if (defaults.length < 2) return declared.map((one) => withoutForeignSetUp(one, defaults[0]));
  const jobs = declared.filter(({ className }) => className === "Job");
  const instances = new Set(jobs.flatMap(({ entity }) => entity.composite?.instance ?? []));
  const scoped = defaults.filter(
    ({ entity }) => entity.composite && instances.has(entity.composite.instance),
  );
  const shared = defaults.filter((one) => !scoped.includes(one));
  return declared
    .filter((one) => !scoped.includes(one))
    .map((one) => {
      const own = scoped.find(({ entity }) => entity.composite?.instance === one.entity.composite?.instance);
      return own && one.className === "Job"
        ? { ...one, value: { ...afterShared(own, shared), ...one.value } }
        : one;
    });
}
