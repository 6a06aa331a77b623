import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createHost } from "chant-host";
import { commitAll, writeFile } from "../files.ts";
import { chant, NODE_START, timeCall, timeSideBySide } from "../measure.ts";
import { multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

const PACKAGES = ["@babel", "@types", "ajv", "eslint", "zod"];

function declare(root: string, members: readonly object[], rest: object = {}): string {
  writeFile(root, "chant.workspace.json", { name: "bench", schema: 1, members, ...rest });
  commitAll(root);
  return root;
}

/** `check` must exit 0 here, so a false alarm on these packages stops the benchmark. */
function boxOfPackages(root: string): string {
  for (const name of PACKAGES) {
    const source = fileURLToPath(new URL(`../../../node_modules/${name}`, import.meta.url));
    cpSync(source, join(root, "box", name), { recursive: true });
  }
  return declare(root, [{ name: "box", dir: "box", kind: "design", box: {} }]);
}

function manyBoxes(root: string, amount: number): string {
  const members = Array.from({ length: amount }, (_, slot) => {
    const name = `box-${slot}`;
    writeFile(root, `${name}/in.txt`, "a\n");
    writeFile(root, `${name}/out.txt`, "a\n");
    const box = { host: "one", slot, ports: { web: 0 }, cookies: ["session"] };
    return {
      name,
      dir: name,
      kind: "design",
      box,
      generated: [{ path: "out.txt", generator: "cp in.txt out.txt" }],
    };
  });
  return declare(root, members, { hosts: [{ name: "one", ports: { from: 2000, to: 60_000, perBox: 10 } }] });
}

export default async function* boxes(scratch: string): AsyncGenerator<Figure> {
  const large = manyBoxes(join(scratch, "large"), 5000);
  const times = timeSideBySide(
    {
      node: NODE_START,
      scan: chant(boxOfPackages(join(scratch, "packages")), "workspace check"),
      generated: chant(manyBoxes(join(scratch, "small"), 20), "workspace check --generated"),
      check: chant(large, "workspace check"),
      status: chant(large, "workspace status prod --json"),
    },
    3,
  );
  yield multipleOf(`Secret scan of ${PACKAGES.join(", ")}`, times.scan, "a Node start", times.node);
  yield multipleOf("`check --generated`, 20 generators", times.generated, "a Node start", times.node);
  yield multipleOf("`check`, 5,000 boxes with generated files", times.check, "a Node start", times.node);
  yield multipleOf("`status --json`, 5,000 boxes", times.status, "a Node start", times.node);

  const host = createHost({ cwd: large });
  const library = await timeCall(() => host.run("workspace status", { env: "prod" }), 3);
  yield multipleOf("`status` through the library, 5,000 boxes", library, "the command", times.status);
}
