# Copy this to .github/workflows/chant.yml. It expects chant-host in the devDependencies of the base branch.
name: chant

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: chant-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  fence:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
      LABELLED_REPAIR: ${{ contains(github.event.pull_request.labels.*.name, 'repair-base') }}
    outputs:
      matrix: ${{ steps.affected.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      # The pull request must not choose the program that judges it, nor that program's plugins.
      - name: Install what base pins
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" "$BASE"
          cd "$RUNNER_TEMP/base"
          npm ci
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
          echo "CHANT_BASE_INSTALL=$PWD" >> "$GITHUB_ENV"

      # The label counts only while base is really broken.
      - name: See whether this repairs base
        run: |
          cd "$CHANT_BASE_INSTALL"
          if [[ $LABELLED_REPAIR == true ]]; then
            report=$(chant workspace check --changes "$BASE..$BASE" --repair --json)
            if [[ $report != *'"repair": null'* ]]; then echo "REPAIR=true" >> "$GITHUB_ENV"; fi
          fi

      # Once base lists signers, add --require attested.
      - name: Judge the commits
        run: |
          cd "$CHANT_BASE_INSTALL"
          check=(chant workspace check --changes "$BASE...$GITHUB_SHA")
          if [[ $REPAIR == true ]]; then check+=(--repair); fi
          { echo "### Changes"; "${check[@]}" --format markdown || true; } >> "$GITHUB_STEP_SUMMARY"
          "${check[@]}" --format github

      - name: Verify changes to the trust files
        run: |
          cd "$CHANT_BASE_INSTALL"
          if [[ $REPAIR != true ]]; then chant workspace verify --base "$BASE" --head "$GITHUB_SHA^2"; fi

      # The pull request's own pins are checked against its own packages.
      - name: Check the workspace
        run: |
          npm ci --ignore-scripts
          check=(chant workspace check)
          if [[ $REPAIR != true ]]; then check+=(--base "$BASE"); fi
          { echo; echo "### Workspace"; "${check[@]}" --format markdown || true; } >> "$GITHUB_STEP_SUMMARY"
          "${check[@]}" --format github

      # From here on, plugins that the pull request adds may run.
      - name: List the affected members
        id: affected
        run: |
          matrix=$(chant workspace affected "$BASE...$GITHUB_SHA" --format matrix)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  member:
    name: ${{ matrix.name }}
    needs: fence
    if: fromJSON(needs.fence.outputs.matrix).include[0] != null
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.fence.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - run: npm ci

      # Put your own test of one member here.
      - name: Test the member
        working-directory: ${{ matrix.dir }}
        run: if [[ -f package.json ]]; then npm run test --if-present; fi
