import { SourceText } from "chant-host/plugin-kit";
import { parseSource, walk } from "chant-host/plugin-kit/typescript";
import type { PackageManifest } from "../../../contract.ts";
import { attempt } from "../../formats/readings.ts";

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** Whether an offset lies in a string, as the code that a generator writes does. In a file that can't be parsed, none does. */
export function quotedIn({ path, text }: PackageManifest): (at: number) => boolean {
  const parsed = SCRIPT.test(path) && attempt(() => parseSource(new SourceText(path, text)));
  if (!parsed || parsed instanceof Error) return () => false;
  const strings: { start: number; end: number }[] = [];
  walk(parsed.program, ({ type, start, end }) => {
    if (type === "Literal" || type === "TemplateElement") strings.push({ start, end });
  });
  return (at) => strings.some(({ start, end }) => start <= at && at < end);
}
