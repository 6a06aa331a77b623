import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { builtInsModule } from "./bundle/built-ins-module.ts";
import { writeNotices } from "./bundle/notices.ts";
import { extraEntries, readBuiltIns, ROOT, rootPackage } from "./bundle/project.ts";
import { publishSchemas } from "./bundle/published-schemas.ts";

const dist = join(ROOT, "dist");
const builtIns = readBuiltIns();

mkdirSync(dist, { recursive: true });
// The type declarations are a separate, slower step, so they stay.
for (const name of readdirSync(dist).filter((entry) => entry !== "types")) {
  rmSync(join(dist, name), { recursive: true });
}

const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: {
    cli: "core/src/cli/main.ts",
    index: "core/src/index.ts",
    plugin: "hooks/src/index.ts",
    testing: "test/kit/index.ts",
    ...extraEntries(builtIns),
  },
  outdir: dist,
  bundle: true,
  // Each `import()` becomes a file of its own, so a command loads only what it uses.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // jsonc-parser's CommonJS build can't be bundled.
  mainFields: ["module", "main"],
  // The root's dependencies hold native code. Those of the private packages are bundled.
  external: Object.keys(rootPackage.dependencies),
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  define: { __filename: "import.meta.filename" },
  lineLimit: 160,
  minify: !process.env.CHANT_DEBUG,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
  plugins: [builtInsModule(builtIns)],
});

chmodSync(join(dist, "cli.js"), 0o755);
publishSchemas(builtIns, join(dist, "schemas"));
writeNotices(metafile, join(dist, "THIRD-PARTY-NOTICES.txt"));

// Tests read this to tell which sources a loaded file came from.
mkdirSync(join(ROOT, ".cache"), { recursive: true });
writeFileSync(join(ROOT, ".cache/bundle-meta.json"), JSON.stringify(metafile));
