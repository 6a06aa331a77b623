import type { PlainShape } from "./fit.ts";
import type { Bounded } from "./shapes.ts";

export type Scalar = string | number | boolean;

/** Whether a target turns numbers and booleans into text, and text into those too. */
export type Coercion = "never" | "to-text" | "both";

const NUMERIC = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;
/** Some makers' patterns take exponential time on a long text that fails them. */
const MAX_MATCHED_LENGTH = 4096;

const patterns = new Map<string, RegExp>();

/** Makers write for several engines. A pattern that JavaScript can't read as Unicode is read as plain. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(source);
  }
}

function matches(text: string, source: string): boolean {
  const pattern = patterns.get(source) ?? compilePattern(source);
  patterns.set(source, pattern);
  // In Python and Java, `$` also matches before a final newline.
  return text.length > MAX_MATCHED_LENGTH || pattern.test(text) || pattern.test(text.replace(/\n$/, ""));
}

function isOfType(value: Scalar, type: string, coercion: Coercion): boolean {
  if (typeof value === type) return true;
  if (type === "string") return coercion !== "never";
  if (coercion !== "both" || typeof value !== "string") return false;
  return type === "number" ? NUMERIC.test(value) : /^(true|false)$/i.test(value);
}

function boundMissed(
  value: Scalar,
  {
    scalar,
    min = -Infinity,
    max = Infinity,
    above = -Infinity,
    below = Infinity,
    integer,
    pattern,
    meaning,
  }: Bounded,
): string | undefined {
  const unit = scalar === "string" ? " characters long" : "";
  const size = scalar === "string" ? [...String(value)].length : Number(value);
  if (size < min) return `at least ${min}${unit}`;
  if (size > max) return `at most ${max}${unit}`;
  if (size <= above) return `more than ${above}`;
  if (size >= below) return `less than ${below}`;
  if (integer && !Number.isInteger(size)) return "a whole number";
  return pattern === undefined || matches(String(value), pattern)
    ? undefined
    : (meaning ?? `like ${pattern}`);
}

/** What a value would have to be in order to fit, such as "a number". Undefined if it fits. */
export function wantedOf(value: Scalar, shape: PlainShape, coercion: Coercion): string | undefined {
  if (shape === "any") return undefined;
  if (shape === "null") return "null";
  if (typeof shape === "string") return isOfType(value, shape, coercion) ? undefined : `a ${shape}`;
  if ("choices" in shape) {
    // A target with strict types takes an empty string for a field that is not set.
    const fits = shape.choices.includes(String(value)) || (value === "" && coercion === "never");
    return fits ? undefined : `one of ${shape.choices.join(", ")}`;
  }
  if (!("scalar" in shape)) return "list" in shape ? "a list" : "an object";
  return isOfType(value, shape.scalar, coercion) ? boundMissed(value, shape) : `a ${shape.scalar}`;
}
