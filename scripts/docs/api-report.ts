import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "../bundle/project.ts";
import type { BuiltInSource } from "../bundle/project.ts";

function sourcesIn(directory: string): string[] {
  const files = readdirSync(join(ROOT, directory), { recursive: true, encoding: "utf8" });
  return files
    .filter((file) => file.endsWith(".ts") && file !== "index.ts")
    .sort()
    .map((file) => `${directory}/${file}`);
}

function declarationsOf(file: string): string {
  const options = {
    fileName: file,
    compilerOptions: { removeComments: true, newLine: ts.NewLineKind.LineFeed },
  };
  const { outputText } = ts.transpileDeclaration(readFileSync(join(ROOT, file), "utf8"), options);
  return outputText.replaceAll(/^(import .*|export \{\};)\n/gm, "").replaceAll("export declare ", "export ");
}

/** Every public declaration, without comments, so that a change to the API shows in review. */
export function apiReport(builtIns: readonly BuiltInSource[]): string {
  const contracts = builtIns
    .map(
      ({ manifest, directory }) =>
        [`chant-host/contracts/${manifest.id}`, [`${directory}/contract.ts`]] as const,
    )
    .filter(([, [file]]) => existsSync(join(ROOT, file)));
  const modules = [
    ["chant-host", ["core/src/host.ts"]] as const,
    ["chant-host/plugin", sourcesIn("hooks/src")] as const,
    ["chant-host/testing", sourcesIn("test/kit")] as const,
    ...contracts,
  ];
  const sections = modules.map(
    ([name, files]) => `## ${name}\n\n\`\`\`ts\n${files.map(declarationsOf).join("")}\`\`\`\n`,
  );
  return ["# The public API\n\n`npm run docs` writes this page from the sources.\n", ...sections].join("\n");
}
