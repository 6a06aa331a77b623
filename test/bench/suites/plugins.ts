import { join } from "node:path";
import { writeFile } from "../files.ts";
import { chant, NODE_START, run, timeSideBySide } from "../measure.ts";
import { generateMonorepo } from "../monorepo.ts";
import { multipleOf } from "../report.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";

function writePlugin(root: string, dir: string, id: string, checkIds: readonly string[]): void {
  const checks = checkIds.map((check) => ({
    id: check,
    name: "trivial",
    severity: "error",
    description: "A name.",
    remedy: "Rename.",
  }));
  writeFile(root, `${dir}/package.json`, { name: id, version: "1.0.0", type: "module" });
  writeFile(root, `${dir}/chant-plugin.json`, {
    id,
    description: "Checks",
    api: "^1.0.0",
    entry: "./index.js",
    checks,
  });
  const check =
    '({ workspace }) => workspace.members.filter(({ name }) => name === id).map((entry) => ({ entry, message: "no" }))';
  writeFile(
    root,
    `${dir}/index.js`,
    `export default (register) => ${JSON.stringify(checkIds)}.forEach((id) => register.check(id, ${check}));`,
  );
}

function checkIds(amount: number): string[] {
  return Array.from({ length: amount }, (_item, index) => `WSP${500 + index}`);
}

export default async function* plugins(scratch: string): AsyncGenerator<Row> {
  const bare = generateMonorepo(join(scratch, "bare"), 10);
  const crowded = generateMonorepo(join(scratch, "crowded"), 10);
  const names = checkIds(50).map((id) => `vendor-${id.toLowerCase()}`);
  for (const name of names)
    writePlugin(crowded, `node_modules/${name}`, name, [name.slice(-6).toUpperCase()]);
  writeFile(crowded, "chant.host.json", { plugins: Object.fromEntries(names.map((name) => [name, true])) });
  const ls = timeSideBySide(
    { bare: chant(bare, "workspace ls"), crowded: chant(crowded, "workspace ls") },
    21,
  );
  yield multipleOf("`ls` with 50 installed plugins it doesn't need", ls.crowded, "none", ls.bare, 1.25);

  const large = generateMonorepo(join(scratch, "large"), 1000);
  writePlugin(large, "node_modules/vendor", "vendor", checkIds(100));
  writePlugin(large, "tools/vendor", "vendor", checkIds(100));
  const checkWith = (plugins: object): ReturnType<typeof chant> => {
    return chant(large, "workspace check", {
      prepare: () => writeFile(large, "chant.host.json", { plugins }),
    });
  };
  const check = timeSideBySide(
    {
      node: NODE_START,
      bare: checkWith({}),
      installed: checkWith({ vendor: true }),
      path: checkWith({ "./tools/vendor": true }),
    },
    15,
  );
  yield multipleOf(
    "Added by a package of 100 checks, 1,000 members",
    check.installed - check.bare,
    "a Node start",
    check.node,
    2,
  );
  yield multipleOf(
    "Added by the same as a path plugin, which is bundled first",
    check.path - check.bare,
    "a Node start",
    check.node,
  );

  for (const root of [bare, crowded]) run(chant(root, "plugins new tools/tested --template check"));
  yield* survey({ label: "no plugins", root: bare }, { label: "50 plugins", root: crowded }, [
    "plugins list",
    "plugins disable diagrams",
    "plugins enable diagrams",
    "plugins only --reset",
    { line: "plugins new tools/rules{n} --template check", label: "`plugins new`" },
    { line: "plugins test tools/tested", label: "`plugins test`" },
    "explain WSP004",
    "completion bash",
    { line: "completion candidates -- workspace ch", label: "A key press of completion" },
  ]);
}
