import type { Resource } from "@intentius/chant";

export interface Phase {
  name: string;
  steps: readonly object[];
  parallel?: true;
}

export interface OpProps {
  name: string;
  overview: string;
  phases: readonly Phase[];
  depends?: readonly string[];
  onFailure?: readonly Phase[];
  [key: string]: unknown;
}

export declare function Op(props: OpProps): Resource;
export declare function phase(
  name: string,
  steps: readonly object[],
  options?: { parallel?: boolean },
): Phase;
export declare function activity(fn: string, args?: object, profile?: string): object;
export declare function gate(
  signalName: string,
  options?: { timeout?: string; description?: string },
): object;

type Comparison = (field: string, value: string | number | boolean) => object;

export declare const eq: Comparison,
  neq: Comparison,
  gt: Comparison,
  gte: Comparison,
  lt: Comparison,
  lte: Comparison;
export declare function truthy(field: string): object;
export declare function falsy(field: string): object;
export declare function allOf(...predicates: object[]): object;
export declare function anyOf(...predicates: object[]): object;
export declare function run(op: string): object;
export declare function report(reason: string): object;
export declare function when(
  predicate: object,
  action: object,
  rule: { id: string; why: string; flapThreshold?: number },
): object;
