import {
  Checkout,
  github,
  inputs,
  Job,
  needs,
  PushTrigger,
  ReusableWorkflowCallJob,
  Step,
  steps,
  Workflow,
  WorkflowInput,
} from "@intentius/chant-lexicon-github";

const version = new Job({
  runsOn: "ubuntu-latest",
  outputs: { number: steps("read").outputs("number") },
  steps: [
    Checkout({ fetchDepth: 0 }).step,
    new Step({ id: "read", run: 'echo "number=$(git describe --tags)" >> "$GITHUB_OUTPUT"' }),
  ],
});

export const release = new Workflow({
  on: { push: new PushTrigger({ tags: ["v*"] }), workflowDispatch: null },
  permissions: { contents: "write" },
  jobs: {
    version,
    publish: new ReusableWorkflowCallJob({
      needs: version,
      uses: "./.github/workflows/shared-publish.yml",
      with: { version: needs("version").outputs("number") },
    }),
  },
});

export const sharedPublish = new Workflow({
  on: { workflowCall: { inputs: { version: new WorkflowInput({ type: "string", required: true }) } } },
  jobs: {
    notes: {
      runsOn: "ubuntu-latest",
      env: { GH_TOKEN: github.token, GH_REPO: github.repository, VERSION: inputs("version") },
      steps: [{ run: 'gh release create "$VERSION" --generate-notes' }],
    },
  },
});
