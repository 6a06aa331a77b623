import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git, writeFile } from "../files.ts";
import { generateMonorepo } from "../monorepo.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Site } from "../survey.ts";

const FILE = "chant.workspace.json";

function redeclare(root: string, change: (members: object[]) => object[]): void {
  const declaration = JSON.parse(git(root, "show", `HEAD:${FILE}`)) as { members: object[] };
  writeFile(root, FILE, { ...declaration, members: change(declaration.members) });
}

const restore = (root: string): void => redeclare(root, (members) => members);
const misdeclare = (root: string): void =>
  redeclare(root, (members) => members.map((member) => ({ ...member, kind: "design" })));

function packages(scratch: string, size: number): Site {
  const root = generateMonorepo(join(scratch, `packages-${size}`), size);
  writeFile(root, "notes/README.md", "Notes\n");
  return { label: `${size.toLocaleString("en")} members`, root };
}

/** Example projects at the end of branches that are 20 directories deep. */
function deepTree(scratch: string, size: number): Site {
  const root = join(scratch, `deep-${size}`);
  for (let index = 0; index < size; index += 1)
    writeFile(root, `branch-${index}/${"a/".repeat(17)}examples/one/chant.config.json`, {});
  const members = [{ name: "examples", kind: "examples", glob: "**/examples/*" }];
  writeFile(root, FILE, { name: "deep", schema: 1, members });
  commitAll(root);
  return { label: `${size} projects, 20 deep`, root };
}

export default async function* members(scratch: string): AsyncGenerator<Row> {
  const init = {
    line: "workspace init --kinds",
    prepare: (root: string): void => rmSync(join(root, FILE), { force: true }),
  };
  yield* survey(packages(scratch, 10), packages(scratch, 5000), [
    "workspace ls",
    "workspace check",
    "workspace check --base HEAD",
    "workspace check --list",
    "workspace pin kinds/npm",
    { line: "workspace member add notes --dir notes --kind design", label: "`member add`", prepare: restore },
    { line: "workspace member remove package-5", label: "`member remove`", prepare: restore },
    {
      line: "workspace check --format sarif",
      label: "`check --format sarif`, all at fault",
      prepare: misdeclare,
      exitCode: 1,
    },
    { line: "workspace check --fix", label: "`check --fix`, all at fault", prepare: misdeclare },
    {
      line: "workspace member discover --write",
      label: "`member discover --write`, all new",
      prepare: (root): void => redeclare(root, () => []),
    },
    init,
  ]);
  yield* survey(deepTree(scratch, 10), deepTree(scratch, 200), ["workspace ls", init]);
}
