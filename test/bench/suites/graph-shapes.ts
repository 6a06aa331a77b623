import { join } from "node:path";
import { commitAll, writeFile } from "../files.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Site } from "../survey.ts";

/** Each member reads the one before it in every way there is, and one of the first member's many outputs. */
function chain(scratch: string, size: number): Site {
  const root = join(scratch, `chain-${size}`);
  const names = Array.from({ length: size }, (_item, index) => `m${index}`);
  const members = names.map((name, index) => {
    const previous = `m${index - 1}`;
    if (index === 0) return { name, dir: name, kind: "design", outputs: ["out", ...names] };
    const links = [
      { member: previous, output: "out" },
      { member: "m0", output: name },
    ];
    const generated = [{ path: "Cargo.toml", generator: "make", sources: [`${previous}/Cargo.toml`] }];
    return { name, dir: name, kind: "design", outputs: ["out"], links, generated };
  });
  writeFile(root, "chant.workspace.json", { name: "chain", schema: 1, members: members.reverse() });
  for (const version of ["1.0.0", "2.0.0"]) {
    for (const [index, name] of names.entries()) {
      const needs = index === 0 ? "" : `m${index - 1} = { path = "../m${index - 1}" }\n`;
      const manifest = `[package]\nname = "${name}"\nversion = "${version}"\n[dependencies]\n${needs}`;
      writeFile(root, `${name}/Cargo.toml`, manifest);
    }
    commitAll(root, version);
  }
  writeFile(root, "m0/new.txt", "");
  return { label: `a chain of ${size.toLocaleString("en")}`, root };
}

/** One file for each language, in which each resource reads the one before it. */
function singleFiles(scratch: string, size: number): Site {
  const root = join(scratch, `files-${size}`);
  const lines = (line: (index: number, previous: number) => string): string =>
    Array.from({ length: size }, (_item, index) => line(index + 1, index)).join("\n");
  const queues = lines(
    (index, previous) => `export const q${index} = new Queue({ QueueName: q${previous}.Arn });`,
  );
  const head = 'import { Queue } from "@intentius/chant-lexicon-aws";\nexport const q0 = new Queue({});';
  writeFile(root, "stack/main.ts", `${head}\n${queues}`);
  writeFile(root, "stack/chant.config.json", { lexicons: ["aws"] });
  writeFile(
    root,
    "estate/main.tf",
    lines((index, previous) => `resource "queue" "q${index}" { name = queue.q${previous}.arn }`),
  );

  const graph = { lexicon: "terraform", config: { roots: { "{member}": { dir: "{dir}" } } } };
  const kind = {
    name: "terraform",
    description: "a module",
    precedence: 400,
    probe: { anyFile: ["*.tf"] },
    graph,
  };
  const exports = { "./workspace-kinds": "./kinds.json" };
  writeFile(root, "lexicon/package.json", { name: "@intentius/chant-lexicon-terraform", exports });
  writeFile(root, "lexicon/kinds.json", { schema: 1, kinds: [kind] });
  const members = [{ name: "estate", dir: "estate", kind: "terraform" }];
  writeFile(root, "chant.workspace.json", { name: "files", schema: 1, pins: [{ path: "lexicon" }], members });
  return { label: `${size.toLocaleString("en")} resources in a file`, root };
}

export default async function* graphShapes(scratch: string): AsyncGenerator<Row> {
  yield* survey(chain(scratch, 10), chain(scratch, 5000), [
    "workspace check",
    "workspace graph",
    "workspace graph --format html",
    { line: "workspace affected", label: "`affected`, one new file" },
    { line: "workspace affected HEAD~1", label: "`affected`, every manifest changed" },
    "workspace owner m1/a",
    "workspace generate --dry-run",
  ]);
  yield* survey(singleFiles(scratch, 10), singleFiles(scratch, 10_000), [
    "graph stack",
    { line: "workspace graph", label: "`workspace graph`, Terraform" },
  ]);
}
