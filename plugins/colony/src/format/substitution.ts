import { isJsonObject } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import type { Variables } from "./env-file.ts";
import { inside } from "./faults.ts";
import type { Faults, Place } from "./faults.ts";

/** One that is never closed matches too, so that it is refused and does not pass as text. */
const TOKEN = /\$(\$?)\{([^}]*)\}?/g;
const VARIABLE = /^([A-Za-z_]\w*)(?::-(.*))?$/s;
const CTX = /^ctx\.(.+)$/;
const UUID = /^uuid7:(.+)$/;
const MAX_QUOTED_LENGTH = 60;

type Report = (code: string, message: string) => void;

/** What the instance class is resolved against. It lasts for one mutation, or one boot. */
export interface InstanceScope {
  readonly ctx: JsonObject;
  uuid(label: string): string;
}

function unsupported(token: string, inner: string): string {
  const shown = token.length > MAX_QUOTED_LENGTH ? `${token.slice(0, MAX_QUOTED_LENGTH)}…` : token;
  if (!token.endsWith("}")) return `${shown} is never closed`;
  if (inner.includes("${")) return `${shown} holds another token, and tokens don't nest`;
  const isInstanceToken = CTX.test(inner) || UUID.test(inner);
  return `${shown} ${isInstanceToken ? "belongs in a template or a mutation" : "is not a known form of token"}`;
}

function isWhole(token: string, inner: string): boolean {
  return token.endsWith("}") && !inner.includes("${");
}

type Replace = (token: string, inner: string, isEscaped: boolean, report: Report) => string;

function substitute(value: unknown, place: () => Place, faults: Faults, replace: Replace): unknown {
  if (typeof value === "string") {
    if (!value.includes("${")) return value;
    const report: Report = (code, message) => faults.add(place(), code, message);
    return value.replaceAll(TOKEN, (token, escape: string, inner: string) =>
      replace(token, inner, escape !== "", report),
    );
  }
  const child = (item: unknown, key: string | number): unknown =>
    substitute(item, () => inside(place(), key), faults, replace);
  if (Array.isArray(value)) return value.map(child);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, child(item, key)]));
}

/** Binds the environment class, in memory. No other token may be left by now. */
export function bindVariables<Value>(
  value: Value,
  variables: Variables,
  place: Place,
  faults: Faults,
): Value {
  const replace: Replace = (token, inner, isEscaped, report) => {
    if (isEscaped) return token.slice(1);
    const [, name, fallback] = VARIABLE.exec(inner) ?? [];
    if (name === undefined || !isWhole(token, inner)) {
      report("unsupported_substitution", unsupported(token, inner));
      return token;
    }
    const found = variables.get(name);
    if (fallback !== undefined) return found || fallback;
    if (found === undefined) report("env_var_missing", `${name} is not set in .env, and has no default`);
    return found ?? token;
  };
  return substitute(value, () => place, faults, replace) as Value;
}

/** Resolves the instance class, for good. Environment tokens stay as written, even those in a `ctx` value. */
export function resolveInstanceTokens<Value>(
  value: Value,
  scope: InstanceScope,
  place: Place,
  faults: Faults,
): Value {
  const replace: Replace = (token, inner, isEscaped, report) => {
    if (isEscaped || !isWhole(token, inner)) return token;
    const label = UUID.exec(inner)?.[1];
    if (label !== undefined) return scope.uuid(label);
    const key = CTX.exec(inner)?.[1];
    if (key === undefined) return token;
    const found = Object.hasOwn(scope.ctx, key) ? scope.ctx[key] : undefined;
    if (found !== undefined) return typeof found === "string" ? found : JSON.stringify(found);
    report("ctx_key_missing", `the mutation's ctx has no "${key}"`);
    return token;
  };
  return substitute(value, () => place, faults, replace) as Value;
}
