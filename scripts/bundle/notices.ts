import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, ROOT } from "./project.ts";

function noticeOf(directory: string): string {
  const { name, version, license } = readJson<Record<string, string>>(directory, "package.json");
  const file = readdirSync(join(ROOT, directory)).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(ROOT, directory, file), "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
}

/** The licences of the packages that the bundle holds. */
export function writeNotices(sources: readonly string[], file: string): void {
  const directories = sources.flatMap((source) => {
    return /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(source) ?? [];
  });
  writeFileSync(
    file,
    [...new Set(directories)]
      .sort()
      .map(noticeOf)
      .join(`\n${"-".repeat(80)}\n\n`),
  );
}
