import { composite, github, secrets, steps, Workflow } from "@intentius/chant-lexicon-github";
import type { Job } from "@intentius/chant-lexicon-github";
import { each, entriesOf, isText, listOf, replaceMatches } from "@intentius/chant/compose";
import { MAIN, makeJob } from "./_jobs.ts";
import type { RunnerOptions, WorkflowText } from "./_jobs.ts";

export interface DockerBuildOptions extends RunnerOptions {
  /** The commit by default */
  tag?: WorkflowText;
  /** Dockerfile by default */
  dockerfile?: string;
  /** . by default */
  context?: string;
  /** ghcr.io by default */
  registry?: WorkflowText;
  /** The actor for ghcr.io, and else the secret REGISTRY_USERNAME */
  username?: WorkflowText;
  /** The workflow's token for ghcr.io, and else the secret REGISTRY_PASSWORD */
  password?: WorkflowText;
  /** The repository's name in that registry by default */
  imageName?: WorkflowText;
  /** On by default */
  tagLatest?: boolean;
  /** On by default */
  push?: boolean;
  buildArgs?: { readonly [name: string]: WorkflowText };
  platforms?: readonly string[];
}

/** The action reads one argument from each line, unless it is quoted as in CSV. */
function buildArgument(pair: string): string {
  return isText(pair) && pair.includes("\n") ? `"${replaceMatches(pair, '"', '""')}"` : pair;
}

/** Builds an image on each push to main, and pushes it. */
export const DockerBuild = composite<DockerBuildOptions, { workflow: Workflow; job: Job }>(
  "DockerBuild",
  (props) => {
    const { registry = "ghcr.io", tag = github.sha, tagLatest = true, push = true } = props;
    // The workflow's token must not be sent to anyone else.
    const isForeign = isText(registry) && registry !== "ghcr.io";
    const username = props.username ?? (isForeign ? secrets("REGISTRY_USERNAME") : github.actor);
    const password = props.password ?? secrets(isForeign ? "REGISTRY_PASSWORD" : "GITHUB_TOKEN");
    const images = props.imageName ?? `${registry}/${github.repository}`;
    const tags = [`type=raw,value=${tag}`, ...(tagLatest ? ["type=raw,value=latest"] : [])].join("\n");
    const buildArgs = each(entriesOf(props.buildArgs), ({ key, value }) => buildArgument(`${key}=${value}`));
    const job = makeJob(props, [
      {
        name: "Log in to container registry",
        uses: "docker/login-action@v3",
        with: { registry, username, password },
      },
      { name: "Set up Docker Buildx", uses: "docker/setup-buildx-action@v3" },
      { name: "Extract metadata", id: "meta", uses: "docker/metadata-action@v5", with: { images, tags } },
      {
        name: "Build and push",
        uses: "docker/build-push-action@v6",
        with: {
          context: props.context ?? ".",
          file: props.dockerfile ?? "Dockerfile",
          push: `${push}`,
          tags: steps("meta").outputs("tags"),
          labels: steps("meta").outputs("labels"),
          platforms: props.platforms?.join(","),
          "build-args": buildArgs.length > 0 ? buildArgs.join("\n") : undefined,
        },
      },
    ]);
    const workflow = new Workflow({
      name: "Docker Build",
      on: { push: MAIN },
      permissions: { contents: "read", packages: "write" },
    });
    return { workflow, job };
  },
);

export interface DeployEnvironmentOptions extends RunnerOptions {
  name: WorkflowText;
  /** One command, or several that share a shell. The first that fails ends the step */
  deployScript: string | readonly string[];
  cleanupScript?: string | readonly string[];
  url?: WorkflowText;
  /** The jobs that must pass before it deploys */
  needs?: readonly (string | Job)[];
  /** `deploy-<name>` by default */
  concurrencyGroup?: WorkflowText;
  /** On by default */
  cancelInProgress?: boolean;
}

/** What must follow a command for its failure to end the script. `bash -e` overlooks that of `a` in `a && b`. */
function failureCheck(command: string, { runsOn }: RunnerOptions): string | undefined {
  const onWindows = each(
    listOf(runsOn),
    (label) => isText(label) && label.toLowerCase().startsWith("windows"),
  );
  if (onWindows.includes(true)) return "if ($LASTEXITCODE) { exit $LASTEXITCODE }";
  const stopsByItself = isText(command) && !command.includes("&&") && !command.startsWith("!");
  return stopsByItself ? undefined : "(exit $?)";
}

function scriptOf(commands: readonly string[], runner: RunnerOptions): string {
  const lines = each(commands, (command, index) => {
    const check = index < commands.length - 1 ? failureCheck(command, runner) : undefined;
    return check === undefined ? command : `${command}\n${check}`;
  });
  return lines.join("\n");
}

/**
 * Deploys to an environment on each trigger of your own `Workflow`. If that has `pull_request` with the type `closed`,
 * the clean-up runs then in its place.
 */
export const DeployEnvironment = composite<DeployEnvironmentOptions, { deployJob: Job; cleanupJob: Job }>(
  "DeployEnvironment",
  (props) => {
    const { name, url, cleanupScript = "echo 'Nothing to clean up'", cancelInProgress = true } = props;
    const commands = (title: string, script: string | readonly string[]) => [
      { name: title, run: scriptOf(listOf(script), props) },
    ];
    const concurrency = { group: props.concurrencyGroup ?? `deploy-${name}`, cancelInProgress };
    return {
      deployJob: makeJob(props, commands("Deploy", props.deployScript), {
        if: "github.event.action != 'closed'",
        needs: props.needs,
        environment: { name, url },
        concurrency,
      }),
      cleanupJob: makeJob(props, commands("Cleanup", cleanupScript), {
        if: "github.event.action == 'closed'",
        environment: { name },
      }),
    };
  },
);
