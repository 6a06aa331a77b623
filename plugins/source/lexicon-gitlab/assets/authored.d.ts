import type { Deferred, Resource } from "@intentius/chant";

export interface JobProps extends JobTemplateProps {
  /** The job's name, in place of its export's. One that starts with a dot makes a template that never runs. */
  _name?: string;
}

/** As a value, as under `needs` or `extends`, it stands for its name. */
export declare class Job extends Resource {
  constructor(props: JobProps | (JobProps & { _name: `.${string}`; [part: string]: unknown }));
}

/** What every job inherits. */
export declare class Default extends Resource {
  constructor(props: DefaultProps);
}

/** When a pipeline runs. */
export declare class Workflow extends Resource {
  constructor(props: WorkflowProps);
}

/** The top-level `stages`, `variables` and `include`. */
export declare class Pipeline extends Resource {
  constructor(props: PipelineProps);
}

/** `!reference [job, key]`, which GitLab replaces with that part of another job. */
export declare function reference(job: string | Job, ...keys: string[]): Deferred;
