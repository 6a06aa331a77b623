import { ChantError } from "chant-host/plugin";
import type { Json, JsonObject, Plugin } from "chant-host/plugin";
import type { BuildParameter, ProjectQuery, Props } from "../../contract.ts";
import { SymbolicValue } from "../authoring/values.ts";

const CODE = "build-param-invalid";

function convert(value: Json, type: BuildParameter["type"]): Json {
  if (typeof value !== "string") return value;
  if (type === "number") return value.trim() !== "" && Number.isFinite(Number(value)) ? Number(value) : value;
  return type === "boolean" && (value === "true" || value === "false") ? value === "true" : value;
}

function checked(name: string, given: Json, parameter: BuildParameter): Json {
  const value = convert(given, parameter.type);
  const subject = `the build parameter "${name}"`;
  if (typeof value !== parameter.type) {
    throw new ChantError(CODE, `${subject} must be a ${parameter.type}, not ${JSON.stringify(given)}`, {
      remedy: parameter.type === "boolean" ? "Give true or false." : `Give a ${parameter.type}.`,
    });
  }
  if (parameter.enum?.includes(value as string) === false) {
    throw new ChantError(CODE, `${subject} can't be ${JSON.stringify(value)}`, {
      remedy: `Give one of ${parameter.enum.join(", ")}.`,
    });
  }
  return value;
}

async function refuseUndeclared(plugin: Plugin, given: JsonObject, declared: Props): Promise<void> {
  const name = Object.keys(given).find((candidate) => !Object.hasOwn(declared, candidate));
  if (name === undefined) return;
  throw new ChantError(CODE, `no build parameter "${name}" is declared`, {
    remedy: plugin.json.suggest(
      name,
      Object.keys(declared),
      "Declare it under buildParams in chant.config.ts.",
    ),
  });
}

/** Each parameter's value: the given one, else its variable's, else its default. A read that runs nothing needs none. */
export async function resolveParams(plugin: Plugin, query: ProjectQuery): Promise<Props> {
  const { params: given = {}, config } = query;
  const declared = config?.settings.buildParams ?? {};
  const isPartial = query.run === "never";
  const variables = { ...plugin.env, ...config?.assigned };
  await refuseUndeclared(plugin, given, declared);

  const valueOf = (name: string, parameter: BuildParameter): unknown => {
    const fromEnvironment = parameter.env === undefined || isPartial ? undefined : variables[parameter.env];
    const value =
      (Object.hasOwn(given, name) ? given[name] : undefined) ?? fromEnvironment ?? parameter.default;
    if (value !== undefined) return checked(name, value, parameter);
    if (parameter.required === false) return undefined;
    const reason = `the build parameter "${name}" has no value`;
    const location = { file: config?.file ?? "", line: 1, column: 1 };
    if (isPartial) return new SymbolicValue({ kind: "unknown", reason, location });
    const variable = parameter.env === undefined ? "" : `, or set ${parameter.env}`;
    throw new ChantError(CODE, reason, { remedy: `Pass --param ${name}=<value>${variable}.` });
  };
  return Object.fromEntries(
    Object.entries(declared).map(([name, parameter]) => [name, valueOf(name, parameter)]),
  );
}
