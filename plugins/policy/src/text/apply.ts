import { dirname } from "node:path";
import type { Style } from "chant-host/plugin";
import type { ApplyDocument } from "../../contract.ts";
import { joinLines, warningLines } from "./lines.ts";

const COLOURS = {
  create: "green",
  update: "cyan",
  collision: "red",
  remove: "yellow",
  keep: "dim",
  unchanged: "dim",
} as const;

export function applyText(
  style: Style,
  { dryRun, manifestPath, counts, entries, reclaim, warnings, gitignoreAdded }: ApplyDocument,
): string {
  const line = (action: keyof typeof COLOURS, path: string, ...notes: (string | undefined)[]): string =>
    `  ${style[COLOURS[action]](action.padEnd("collision".length))}  ${path}  ${style.dim(notes.filter(Boolean).join("; "))}`;
  const changes = entries.filter(({ action }) => action !== "unchanged");
  const tally = Object.entries(counts).map(([action, amount]) => `${action} ${amount}`);
  return joinLines([
    `repository ${dirname(dirname(manifestPath))}`,
    ...(gitignoreAdded ? [line("update", ".gitignore", `adds ${gitignoreAdded.join(", ")}`)] : []),
    ...changes.map(({ action, path, detail, backup }) =>
      line(action, path, detail, backup && `the old text is in ${backup}`),
    ),
    ...reclaim.map(({ action, path, detail }) => line(action, path, detail)),
    ...warningLines(style, warnings),
    `  ${tally.join(", ")}`,
    ...(dryRun ? [style.dim("a dry run: nothing was written")] : []),
  ]);
}
