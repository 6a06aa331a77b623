/** Stands for an earlier step's output until the run gets there. */
export interface OutputReference {
  readonly kind: "step-output-ref";
  readonly step: string;
  /** Keys joined by dots. */
  readonly path: string;
}

export interface ActivityStep {
  readonly kind: "activity";
  readonly fn: string;
  readonly args?: object;
  readonly id?: string;
  readonly out?: Readonly<Record<string, OutputReference>>;
}

export function outputOf(step: string, path: string): OutputReference {
  const reference: OutputReference = { kind: "step-output-ref", step, path };
  return Object.defineProperty(reference, "toString", {
    value: () => {
      throw new Error(
        `${step}.out.${path} has no value until the Op runs; pass it whole, as in env: { NAME: ... }`,
      );
    },
  });
}

/** The step that a builder such as `shell` gives. With an `id` among its options, it has `out.<key>` for each output. */
export function opStep(fn: string, options: object = {}, outputs: readonly string[] = []): ActivityStep {
  const { id, ...args } = options as { id?: string };
  const step: ActivityStep = { kind: "activity", fn, ...(Object.keys(args).length > 0 && { args }) };
  if (id === undefined) return step;
  const out = Object.fromEntries(outputs.map((key) => [key, outputOf(id, key)]));
  return Object.defineProperty({ ...step, id }, "out", { value: out });
}
