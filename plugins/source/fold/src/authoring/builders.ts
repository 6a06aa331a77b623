/** The builders of Ops, components and converge rules. Each makes a plain record of its arguments. */
import type { Props } from "../../contract.ts";
import { createResource, defined } from "./values.ts";

type Builders = Readonly<Record<string, (...args: never[]) => unknown>>;

const OpResource = createResource("Temporal::Op", "temporal");

function gate(signalName: string, { timeout, description }: Props = {}): Props {
  return defined({ kind: "gate", signalName, timeout, description });
}

function comparison(op: string): (field: string, value: unknown) => Props {
  return (field, value) => ({ kind: "field-comparison", field, op, value });
}

function when(predicate: Props, action: Props, { id, why, flapThreshold }: Props = {}): Props {
  for (const [key, text] of Object.entries({ id, why })) {
    if (typeof text !== "string" || text.trim() === "") throw new TypeError(`a rule needs a "${key}"`);
  }
  if (flapThreshold !== undefined && !(Number.isInteger(flapThreshold) && Number(flapThreshold) > 0))
    throw new TypeError("a rule's flapThreshold must be a positive integer");
  return defined({ id, when: predicate, then: action, why, flapThreshold });
}

export const OP_BUILDERS: Builders = {
  Op: (props: Props) => new OpResource(props),
  phase: (name: string, steps: unknown, { parallel }: Props = {}) =>
    defined({ name, steps, parallel: parallel ? true : undefined }),
  activity: (fn: string, args: Props = {}, profile?: string) =>
    defined({ kind: "activity", fn, args: Object.keys(args).length > 0 ? args : undefined, profile }),
  gate,
  policyGate: ({ profile = "policyCheck", id, ...args }: Props = {}) =>
    defined({ kind: "activity", fn: "policyGate", args: defined({ path: ".", ...args }), id, profile }),

  ...Object.fromEntries(["eq", "neq", "gt", "gte", "lt", "lte"].map((op) => [op, comparison(op)])),
  truthy: (field: string) => ({ kind: "field-truthiness", field, op: "truthy" }),
  falsy: (field: string) => ({ kind: "field-truthiness", field, op: "falsy" }),
  allOf: (...predicates: Props[]) => ({ kind: "all-of", predicates }),
  anyOf: (...predicates: Props[]) => ({ kind: "any-of", predicates }),
  run: (op: string) => ({ kind: "run", op }),
  report: (reason: string) => ({ kind: "report", reason }),
  when,
};

export const COMPONENT_BUILDERS: Builders = {
  phase: (phase: string, steps: unknown, { parallel }: Props = {}) =>
    defined({ phase, steps, parallel: parallel ? true : undefined }),
  stackOutput: (stack: string, name: string) => ({ stackOutput: { stack, name } }),
  gate,
};
