import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../report.ts";
import { generateChantProject, generateChantWorkspace, generateShapes } from "../stacks.ts";
import { survey } from "../survey.ts";

function removing(path: string): (root: string) => void {
  return (root) => rmSync(join(root, path), { recursive: true, force: true });
}

/** Every command that reads TypeScript sources. The `build` suite holds the targets. */
export default async function* sources(scratch: string): AsyncGenerator<Row> {
  yield* survey(
    { label: "5 resources", root: generateChantProject(join(scratch, "small"), 1) },
    { label: "2,500 resources", root: generateChantProject(join(scratch, "large"), 500) },
    [
      { line: "build src", label: "`build`" },
      { line: "build src --no-fold", label: "`build --no-fold`" },
      { line: "build src --explain queue0.RedrivePolicy", label: "`build --explain`" },
      { line: "lint src", label: "`lint`" },
      { line: "update", prepare: removing(".chant") },
      { line: "init fresh", label: "`init`", prepare: removing("fresh") },
    ],
  );

  yield* survey(
    { label: "10 resources", root: generateShapes(join(scratch, "few"), 10) },
    { label: "1,000 resources", root: generateShapes(join(scratch, "many"), 1000) },
    [
      { line: "build single", label: "`build`, one file" },
      { line: "build chain", label: "`build`, a chain of imports" },
      { line: "build barrel", label: "`build`, a barrel" },
      { line: "build fan-in", label: "`build`, one namespace for all" },
      { line: "build deep", label: "`build`, deep directories" },
      { line: "build k8s", label: "`build`, Kubernetes" },
      { line: "lint single", label: "`lint`, one file" },
    ],
  );

  yield* survey(
    { label: "10 members", root: generateChantWorkspace(join(scratch, "ten"), 10) },
    { label: "200 members", root: generateChantWorkspace(join(scratch, "hundreds"), 200) },
    [
      { line: "workspace build -o out", label: "`workspace build`", prepare: removing("out") },
      { line: "workspace lint", label: "`workspace lint`" },
    ],
  );
}
