import type { Resource } from "@intentius/chant";

export interface Phase {
  name: string;
  steps: readonly object[];
  parallel?: true;
}

export interface OpProps {
  name: string;
  overview?: string;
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
export declare function gate(
  signalName: string,
  options?: {
    plan?: string;
    timeout?: string;
    description?: string;
    approval?: { quorum: { count: number; roles?: readonly string[] } };
  },
): object;

interface StepOptions {
  /** Lets later steps use `out.<key>`. */
  id?: string;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- its shape is known only when the Op runs
type Unchecked = any;

interface Step<Outputs> {
  out: Outputs;
}

export declare function activity(
  fn: string,
  args?: object,
  options?: string | (StepOptions & { profile?: string }),
): Step<Unchecked>;
export declare function shell(
  cmd: string,
  options?: StepOptions & {
    env?: Record<string, string | number | boolean>;
    cwd?: string;
    json?: boolean;
    timeout?: string;
  },
): Step<{ stdout: string; stderr: string; exitCode: number; json: Unchecked }>;
/** Builds the project at `path`, writes nothing, and fails on an error of its `lint.policies`. */
export declare function policyGate(
  options?: StepOptions & { path?: string; env?: string; profile?: string },
): object;
export declare function sourceArchive(
  path: string,
  options?: StepOptions & { ref?: string },
): Step<{ commit: string; digest: string; archive: string }>;
export declare function releasePlan(
  options: StepOptions & { component: string; env: string; gitSha: string; content?: object },
): Step<{ digest: string; file: string }>;
export declare function releaseRecord(
  options: StepOptions & {
    plan: string;
    digest?: string;
    approval?: { op?: string; gate: string };
    actor?: string;
    runId?: string;
  },
): Step<{ recorded: boolean; component: string; env: string; digest: string }>;

export declare function ConvergeOp(props: {
  name: string;
  env?: string;
  observe: object;
  rules: readonly object[];
  dial?: "observe" | "reconcile" | "apply";
  budget?: number;
  [key: string]: unknown;
}): { op: Resource };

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

/** These steps build, and run only where a plugin adds a step type of their name. */
type CloudStep<Given extends unknown[]> = (...args: [...Given, options?: object]) => Step<Unchecked>;

export declare const flociUp: CloudStep<[]>,
  flociAzUp: CloudStep<[]>,
  flociGcpUp: CloudStep<[]>,
  flociDown: CloudStep<[]>,
  flociAzDown: CloudStep<[]>,
  flociGcpDown: CloudStep<[]>;
export declare const build: CloudStep<[path: string]>,
  lifecycleSnapshot: CloudStep<[env: string]>,
  kubectlApply: CloudStep<[manifest: string]>,
  awsApply: CloudStep<[templatePath: string]>,
  azApply: CloudStep<[templatePath: string]>,
  gcpApply: CloudStep<[manifestPath: string]>,
  gcpDelete: CloudStep<[manifestPath: string]>,
  k3dUp: CloudStep<[name: string]>,
  k3dDown: CloudStep<[name: string]>,
  waitForStack: CloudStep<[name: string]>,
  waitForReady: CloudStep<[kind: string, name: string]>,
  httpCheck: CloudStep<[url: string]>,
  azGroupEnsure: CloudStep<[resourceGroup: string]>,
  azGroupDelete: CloudStep<[resourceGroup: string]>;

interface LifecycleOpProps {
  name: string;
  env: string;
  [key: string]: unknown;
}

export declare function ApplyOp(props: LifecycleOpProps): { op: Resource };
export declare function ReconcileOp(props: LifecycleOpProps): { op: Resource; schedule?: Resource };
export declare function WatchOp(props: LifecycleOpProps & { schedule: string }): {
  op: Resource;
  schedule: Resource;
};
export declare function TemporalDevStack(props?: object): { server: Resource; ns: Resource };
export declare function TemporalCloudStack(props: { namespace: string; [key: string]: unknown }): {
  ns: Resource;
  searchAttributes: Resource[];
};
export declare const SearchAttribute: new (props: object) => Resource,
  TemporalSchedule: new (props: object) => Resource;
