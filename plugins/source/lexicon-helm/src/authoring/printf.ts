/** Go's printf takes each verb's type strictly, and Helm reads every number in values as a float. */
import { dataOperand, operand } from "./operands.ts";

const VERB = /%[-+# \d.*[\]]*[a-zA-Z%]/g;
const CONVERSIONS: readonly [verbs: string, conversion: string][] = [
  ["dbcoOU", "int64"],
  ["eEfFgG", "float64"],
  ["sq", "toString"],
];
/** Such as `.svc`, or a lone dot. Only the built-in objects are code. */
const DOTTED_TEXT = /^\.(?!(?:Values|Release|Chart|Capabilities|Template|Files)(?:\.|$))/;

/** The letter of each argument's verb. There are none to go by if the format picks or skips arguments. */
function verbsOf(format: unknown): string[] {
  const verbs = (typeof format === "string" && format.match(VERB)) || [];
  if (verbs.some((verb) => /[*[]/.test(verb))) return [];
  return verbs.map((verb) => verb.slice(-1)).filter((letter) => letter !== "%");
}

export function printfOperands(format: unknown, args: readonly unknown[]): string[] {
  const verbs = verbsOf(format);
  const operands = args.map((value, index) => {
    const term = typeof value === "string" && DOTTED_TEXT.test(value) ? dataOperand(value) : operand(value);
    const [, conversion] = CONVERSIONS.find(([letters]) => letters.includes(verbs[index] ?? "v")) ?? [];
    const isText = /^(?:"|\(include )/.test(term) && !term.includes("|");
    return conversion === undefined || (conversion === "toString" && isText)
      ? term
      : `(${conversion} ${term})`;
  });
  return [dataOperand(format), ...operands];
}
