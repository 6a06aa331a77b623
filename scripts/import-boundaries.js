import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

const ROOT = resolve(import.meta.dirname, "..");
const BUILT_INS = JSON.parse(readFileSync(join(ROOT, "plugins/builtins.json"), "utf8"));

/** The package that a path is in, such as `core` or `plugins/links`. */
function packageOf(path) {
  const [top, second] = relative(ROOT, path).split(sep);
  return top === "plugins" ? `${top}/${second}` : top;
}

/** The plugins that a package's manifests name: as dependencies, or as owners of what they tap and extend. */
function pluginsNamedBy(home) {
  const folders = BUILT_INS.map((folder) => `plugins/${folder}`).filter((folder) =>
    `${folder}/`.startsWith(`${home}/`),
  );
  return folders.flatMap((folder) => {
    const file = join(ROOT, folder, "chant-plugin.json");
    const manifest = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    const { id, needs = [], uses = [], taps = [], listens = [], contributes = [] } = manifest;
    const tokens = [...taps.map(({ hook }) => hook), ...listens, ...contributes.map(({ point }) => point)];
    return [id, ...needs, ...uses, ...tokens.map((token) => token.split(".")[0])];
  });
}

function mayImport(home, file, specifier) {
  if (specifier.startsWith(".")) return packageOf(resolve(dirname(file), specifier)) === home;
  if (!/^@?chant-host\b/.test(specifier)) return true;
  if (home === "core")
    return /^(chant-host\/plugin|chant-host:builtins|@chant-host\/schemas\/.*)$/.test(specifier);
  if (!home.startsWith("plugins/")) return false;
  if (specifier === "chant-host/plugin") return true;
  if (home === "plugins/lib") return false;
  const contract = /^chant-host\/contracts\/(.*)$/.exec(specifier)?.[1];
  if (contract) return pluginsNamedBy(home).includes(contract);
  // A contract is published, so it can't lean on a private package.
  return specifier.startsWith("@chant-host/lib/") && !file.endsWith("contract.ts");
}

/** The table of folders in docs/architecture.md, as an ESLint rule. */
export const importBoundaries = {
  meta: {
    type: "problem",
    messages: {
      crossed: '{{home}} may not import "{{specifier}}". See the table of folders in docs/architecture.md.',
    },
  },
  create(context) {
    const home = packageOf(context.filename);
    const judge = ({ source }) => {
      const specifier = source?.value;
      if (typeof specifier !== "string" || mayImport(home, context.filename, specifier)) return;
      context.report({ node: source, messageId: "crossed", data: { home, specifier } });
    };
    return {
      ImportDeclaration: judge,
      ImportExpression: judge,
      ExportAllDeclaration: judge,
      ExportNamedDeclaration: judge,
    };
  },
};
