import { rmSync } from "node:fs";
import { join } from "node:path";
import { hiveOf, SCRIPTED, times, writeChain, writeNode, writeTemplate } from "../colonies.ts";
import { writeFile } from "../files.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Job, Site } from "../survey.ts";

/** Each shape at two sizes, so that work which grows faster than its input shows. */
const SIZES = [200, 2000] as const;

const NEEDS_ROUTE = {
  ...SCRIPTED,
  contract: { ...SCRIPTED.contract, consumes: { hop: { route: { type: "string" } } } },
};
const STORE = {
  cell: { type: "store" },
  params: { schema: { t: { k: "text" } } },
  contract: SCRIPTED.contract,
};

interface Shape extends Job {
  write(root: string, size: number): void;
}

function refTo(template: string): object {
  return { cell: { type: "ref", template } };
}

function writeMutations(root: string, diffs: readonly object[]): void {
  writeNode(root, "", hiveOf([]));
  writeTemplate(root, "leaf", { "": SCRIPTED });
  writeFile(root, "grow.json", { manifest: diffs.map((diff) => ({ scope: "/", diff })) });
}

function growing(from: number, amount: number): object {
  const names = times(amount, (index) => `n${from + index}`);
  return {
    add_nodes: names.map((name) => ({ name, template: "leaf" })),
    add_edges: names.map((name) => ({ from: name, to: "." })),
  };
}

function backToUnborn(root: string): void {
  for (const name of ["main", "colony.db", "colony.db-wal", "colony.db-shm"])
    rmSync(join(root, name), { recursive: true, force: true });
  writeNode(root, "", hiveOf([]));
}

const VALIDATE = { line: "colony validate --strict" };
const APPLY = { line: "colony apply grow.json", prepare: backToUnborn };

const SHAPES: readonly Shape[] = [
  {
    ...VALIDATE,
    label: "`validate`, a header that passes n hives to n cells",
    write(root, size) {
      writeChain(root, "row", [SCRIPTED, ...times(size, () => hiveOf([]))]);
      times(size, (index) => writeNode(root, `end${index}`, NEEDS_ROUTE));
      writeNode(root, "", hiveOf(times(size, (index) => ({ from: `row/c${size}`, to: `end${index}` }))));
    },
  },
  {
    ...VALIDATE,
    label: "`validate`, 10n edges between two cells",
    write(root, size) {
      writeChain(root, "", [SCRIPTED, SCRIPTED]);
      writeNode(
        root,
        "",
        hiveOf(times(size * 10, (index) => ({ from: "c0", to: "c1", condition: `hop.n == ${index}` }))),
      );
    },
  },
  {
    ...VALIDATE,
    label: "`validate`, hives n/5 deep",
    write: (root, size) =>
      times(size / 5, (depth) => writeChain(root, "c0/".repeat(depth), [hiveOf([]), SCRIPTED])),
  },
  {
    ...VALIDATE,
    label: "`validate`, a template of n refs",
    write(root, size) {
      writeTemplate(root, "leaf", { "": SCRIPTED });
      writeTemplate(root, "wide", {
        "": hiveOf([]),
        ...Object.fromEntries(times(size, (index) => [`r${index}`, refTo("leaf")])),
      });
      writeNode(root, "", refTo("wide"));
    },
  },
  {
    ...VALIDATE,
    label: "`validate`, a seed of 100n rows",
    write(root, size) {
      writeChain(root, "", [STORE]);
      const rows = times(size * 100, (index) => `{"k": "row ${index}"}\n`);
      writeFile(root, "main/c0/seed/t.jsonl", `{"schema": {"k": "text"}}\n${rows.join("")}`);
    },
  },
  {
    ...APPLY,
    label: "`apply`, n/4 new cells at once",
    write: (root, size) => writeMutations(root, [growing(0, size / 4)]),
  },
  {
    ...APPLY,
    label: "`apply`, a manifest of n/20 mutations",
    write: (root, size) =>
      writeMutations(
        root,
        times(size / 20, (index) => growing(index, 1)),
      ),
  },
];

export default async function* colonyShapes(scratch: string): AsyncGenerator<Row> {
  for (const [index, shape] of SHAPES.entries()) {
    const siteOf = (size: number): Site => {
      const root = join(scratch, `${index}-${size}`);
      shape.write(root, size);
      return { root, label: `n = ${size.toLocaleString("en")}` };
    };
    yield* survey(siteOf(SIZES[0]), siteOf(SIZES[1]), [shape]);
  }
}
