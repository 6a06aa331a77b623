import type { BuiltItem, LexiconInput, LexiconOutput } from "chant-host/contracts/build";
import { nodeOf } from "chant-host/contracts/fold";
import type { Props, ResourceNode, ValuePath } from "chant-host/contracts/fold";
import { Cursor, kebabCase, nameClash, objectOf, Renderer, yamlEntry } from "chant-host/lexicon-kit";
import type { Records, TableReader } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { expressionFaults } from "./check-expressions.ts";
import { RESOURCE_CLASSES, typeOf } from "./classes.ts";
import { isCondition, mapExpressions, renameJobs } from "./expression-text.ts";
import { GITHUB_DIALECT, jobCalled, jobId, renderJobs } from "./jobs.ts";
import type { GithubRenderer, JobEntry } from "./jobs.ts";
import { staleJobIds, staleWorkflowCalls } from "./renamed.ts";

const FILE_NAME = /^[^/\\]+\.ya?ml$/;
const SECTIONS = ["name", "run-name", "on", "permissions", "env", "concurrency", "defaults"];

interface Exported {
  readonly node: ResourceNode;
  /** The instance of a composite that it is a member of. */
  readonly instance: string | undefined;
  readonly renderer: GithubRenderer;
}

function freeJob({ node, renderer }: Exported): JobEntry {
  const { entity } = renderer;
  return {
    id: jobId(entity, node.props),
    props: node.props,
    node,
    source: { entity, path: [] },
    within: (work) => work(renderer),
  };
}

/** The jobs that a workflow lists. A problem in one that is also exported is reported under its own name. */
function listedJobs({ node: workflow, renderer }: Exported, exported: readonly Exported[]): JobEntry[] {
  const { jobs = {} } = workflow.props;
  if (!isJsonObject(jobs)) {
    const remedy = "Write it as { build: new Job(...) }.";
    renderer.complain(
      { code: "property-type", message: "this must be an object of jobs by id", remedy },
      "jobs",
    );
    return [];
  }
  const given = Object.entries(jobs as Props).filter(([, job]) => job != null);
  return given.map(([key, job]) => {
    const symbolic = nodeOf(job);
    const node = symbolic?.kind === "resource" ? symbolic : null;
    const own = exported.find((entity) => entity.node === node)?.renderer;
    const props = node?.props ?? (job as Props);
    return {
      id: jobId(key, props),
      props,
      source: own ? { entity: own.entity, path: [] } : { entity: renderer.entity, path: ["jobs", key] },
      node,
      within: (work) => (own ? work(own) : renderer.at("jobs", () => renderer.at(key, () => work(renderer)))),
    };
  });
}

/** Has every expression name the jobs by the ids that they were given. */
function withJobIds(workflow: JsonObject, jobs: readonly JobEntry[]): JsonObject {
  const rename = (name: string): string => {
    const { id = name } = jobCalled(name, jobs) ?? {};
    return id.toLowerCase() === name.toLowerCase() ? name : id;
  };
  const rewrite = (place: Cursor): Json | undefined => {
    const { value } = place;
    if (typeof value === "string")
      return mapExpressions(value, place.key === "if" && isCondition(place), (text) =>
        renameJobs(text, rename),
      );
    if (Array.isArray(value)) return place.items().map((item) => rewrite(item) ?? null);
    return isJsonObject(value)
      ? Object.fromEntries(place.members().map((member) => [String(member.key), rewrite(member)]))
      : value;
  };
  return objectOf(rewrite(new Cursor(workflow)));
}

/** Its `file` stays as written. Without one, its export's name becomes kebab-case. */
function fileOf({ node, renderer }: Exported): string {
  const { file } = node.props;
  if (typeof file === "string" && FILE_NAME.test(file)) return file;
  const complaint = {
    code: "name-invalid",
    message: "this is no workflow's file name",
    remedy: "Write it as ci.yml.",
  };
  if (file !== undefined) renderer.complain(complaint, "file");
  return `${kebabCase(renderer.entity)}.yml`;
}

function withoutExtension(file: string): string {
  return file.replace(/\.ya?ml$/, "");
}

/** `files` are those of all the build's workflows. */
function workflowItem(
  { node, renderer }: Exported,
  jobs: readonly JobEntry[],
  file: string,
  files: readonly string[],
): BuiltItem {
  if (jobs.length === 0) {
    const remedy = "Export a Job, or list some under `jobs`.";
    renderer.complain({ code: "property-missing", message: "this workflow has no jobs", remedy });
  }
  const { entity } = renderer;
  const own = objectOf(
    renderer.render(
      { ...node.props, file: undefined, jobs: undefined },
      { record: RESOURCE_CLASSES.Workflow },
    ),
  );
  const value = withJobIds({ ...own, jobs: renderJobs(jobs) }, jobs);
  const sourceOf = (path: ValuePath): JobEntry["source"] => {
    const { source } = jobs.find(({ id }) => path[0] === "jobs" && id === path[1]) ?? {};
    return source ? { entity: source.entity, path: [...source.path, ...path.slice(2)] } : { entity, path };
  };
  const workflow = new Cursor(value);
  const faults = [
    ...expressionFaults(workflow),
    ...staleJobIds(workflow),
    ...staleWorkflowCalls(workflow, files),
  ];
  for (const [{ path }, complaint] of faults) renderer.listener.report({ ...complaint, ...sourceOf(path) });
  return { id: withoutExtension(file), type: "Workflow", entity, value, sourceOf };
}

/** The section names are written bare, `on` too, since GitHub reads YAML 1.2. */
function workflowText({ value }: BuiltItem): string {
  const workflow = objectOf(value);
  const sections = [...new Set([...SECTIONS, ...Object.keys(workflow)])].flatMap((name) => {
    const section = workflow[name];
    return section === undefined ? [] : yamlEntry(name, section);
  });
  return sections.join("\n");
}

/** The workflow that the output file is named after, so that adding another changes nothing. Else the first. */
function mainOf(items: readonly BuiltItem[], { fileName, report }: LexiconInput): BuiltItem | undefined {
  const [first, second] = items;
  const named = items.find(({ id }) => id === withoutExtension(fileName ?? ""));
  if (first && second && fileName !== undefined && !named) {
    report({
      entity: first.entity,
      path: [],
      code: "output-ambiguous",
      severity: "warning",
      message: `this goes to ${fileName} only because it comes first`,
      remedy: `Name the output after a workflow, as in ${first.id}.yml.`,
    });
  }
  return named ?? first;
}

function reportHomeless({ renderer }: Exported, hasWorkflow: boolean): void {
  renderer.complain({
    code: "job-unused",
    severity: hasWorkflow ? "warning" : "error",
    message: "this job is in no workflow",
    remedy: "List it under a workflow's `jobs`, or export a Workflow that lists none.",
  });
}

function areSiblings(one: Exported, other: Exported): boolean {
  return one.instance !== undefined && one.instance === other.instance;
}

/** A pipeline's triggers are for checking each change, and its jobs know nothing of another composite's. */
function refuseDeployment({ renderer }: Exported, pipeline: Exported): void {
  renderer.complain({
    code: "job-unused",
    message: `this job deploys, and in "${pipeline.renderer.entity}" it would do so on each trigger, untested`,
    remedy:
      "Export a Workflow of your own that says when. A clean-up needs pull_request with the type closed.",
  });
}

export function serialiseWorkflows(
  input: LexiconInput,
  tables: TableReader,
  adapt = (item: BuiltItem): BuiltItem => item,
): LexiconOutput {
  const records = tables<Records>("records");
  const exported = input.entities.flatMap(({ name, node, composite }): Exported[] => {
    return node.kind === "resource"
      ? [
          {
            node,
            instance: composite?.instance,
            renderer: new Renderer(name, records, GITHUB_DIALECT, input),
          },
        ]
      : [];
  });
  const isWorkflow = ({ node }: Exported): boolean => node.type === typeOf("Workflow");
  const workflows = exported.filter(isWorkflow).map((own) => ({ own, jobs: listedJobs(own, exported) }));

  const listed = new Set(workflows.flatMap(({ jobs }) => jobs.map(({ node }) => node)));
  const free = exported.filter((entity) => !isWorkflow(entity) && !listed.has(entity.node));
  const open = workflows.filter(({ own }) => own.node.props.jobs === undefined);
  const jobless = open.find(({ own }) => !free.some((job) => areSiblings(job, own)));
  for (const job of free) {
    const home = open.find(({ own }) => areSiblings(job, own)) ?? jobless;
    if (home) home.jobs.push(freeJob(job));
    else if (!open[0]) reportHomeless(job, workflows.length > 0);
    else if (job.instance !== undefined && job.node.props.environment !== undefined)
      refuseDeployment(job, open[0].own);
    else open[0].jobs.push(freeJob(job));
  }

  const names = workflows.map(({ own }) => fileOf(own));
  const owners = new Map<string, string>();
  const built = workflows.map(({ own, jobs }, index) => {
    const file = names[index] as string;
    const item = adapt(workflowItem(own, jobs, file, names));
    const owner = owners.get(item.id);
    if (owner !== undefined) own.renderer.complain(nameClash("file", file, owner));
    owners.set(item.id, item.entity);
    return { file, item };
  });
  const items = built.map(({ item }) => item);
  const main = mainOf(items, input);
  const files = built
    .filter(({ item }) => item !== main)
    .map(({ file, item }) => [file, workflowText(item)] as const);
  return { text: main ? workflowText(main) : "", files: Object.fromEntries(files), items };
}
