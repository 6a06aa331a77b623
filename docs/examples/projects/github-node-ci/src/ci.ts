import {
  branch,
  Checkout,
  github,
  Job,
  matrix,
  secrets,
  SetupNode,
  Step,
  Workflow,
} from "@intentius/chant-lexicon-github";

export const ci = new Workflow({
  name: "CI",
  on: { push: { branches: ["main"] }, pullRequest: {} },
  permissions: { contents: "read" },
  concurrency: { group: `ci-${github.ref.toString()}`, cancelInProgress: true },
});

export const unitTests = new Job({
  runsOn: matrix("os"),
  strategy: { failFast: false, matrix: { os: ["ubuntu-latest", "macos-latest"], node: ["22", "24"] } },
  steps: [
    Checkout({}).step,
    SetupNode({ nodeVersion: matrix("node"), cache: "npm" }).step,
    new Step({ run: "npm ci\nnpm test", env: { DB_HOST: "localhost" } }),
  ],
});

export const deploy = new Job({
  needs: [unitTests],
  if: branch("main").and(github.eventName.eq("push")),
  runsOn: "ubuntu-latest",
  environment: "production",
  steps: [
    Checkout({}).step,
    new Step({ run: "./deploy.sh", env: { DEPLOY_TOKEN: secrets("DEPLOY_TOKEN") } }),
  ],
});
