import { count, oneLine } from "@chant-host/lib/text";
import type { Style } from "chant-host/plugin";
import type { ChangedPath, ChangesDocument, ScopeFinding, ScopeReport } from "../../contract.ts";

const COLOURS: Readonly<Record<ChangedPath["status"], keyof Style>> = {
  record: "dim",
  ignored: "dim",
  covered: "green",
  uncovered: "yellow",
  "out-of-scope": "red",
};

function shortId(commit: string | null): string {
  return commit?.slice(0, 8) ?? "staged";
}

export function refusalText({ commit, message }: ScopeFinding): string {
  return `${shortId(commit)}: ${message}`;
}

function causeOf({ status, coveredBy, outOfScopeBy, ignoredBy }: ChangedPath): string | null {
  if (status === "ignored") return ignoredBy;
  if (status === "record" || status === "uncovered") return null;
  const claims = status === "covered" ? coveredBy : outOfScopeBy;
  return claims.map(({ record, entry }) => `${record} (${entry})`).join(", ");
}

function pathLine(changed: ChangedPath, style: Style): string {
  const { status, change, from, path } = changed;
  const name = oneLine(from === null ? path : `${from} -> ${path}`);
  const cause = causeOf(changed);
  const line = `  ${style[COLOURS[status]](status.padEnd(12))}  ${change.padEnd(8)}  ${name}`;
  return cause === null ? line : `${line}  ${style.dim(oneLine(cause))}`;
}

function findingLines({ findings, scope }: ChangesDocument, style: Style): string[] {
  const labels = { warn: style.yellow("warning"), fail: style.red("error  ") };
  const line = (label: string, message: string, code: string): string =>
    `  ${label}  ${oneLine(message)}  ${style.dim(code)}`;
  return [
    ...findings.map(({ severity, message, code }) => line(labels[severity], message, code)),
    ...(scope?.findings ?? []).map((finding) => line(labels.fail, refusalText(finding), finding.code)),
  ];
}

function coverageTotals({ summary }: ChangesDocument): string {
  const parts = [
    `${summary.covered} covered`,
    `${summary.uncovered} uncovered`,
    `${summary.outOfScope} out of scope`,
    `${summary.ignored} ignored`,
    count(summary.records, "record"),
  ];
  return `${count(summary.paths, "path")}: ${parts.join(", ")}`;
}

function scopeTotals({ commits, claimed, findings }: ScopeReport): string {
  const caveat = claimed === 0 ? "" : `; ${claimed} unattested, so the writer is only a claim`;
  return `${count(commits.length, "commit")}: ${count(findings.length, "write scope finding")}${caveat}`;
}

/** What was judged, in a line or two. */
function totalsOf(document: ChangesDocument): string[] {
  const { repair, scope } = document;
  const first = repair ? `Judged as a repair of base: ${oneLine(repair.message)}` : coverageTotals(document);
  return scope ? [first, scopeTotals(scope)] : [first];
}

export function changesText(document: ChangesDocument, style: Style): string {
  const { range, paths, ok } = document;
  const heading = `${style.bold(oneLine(range.spec))} (${shortId(range.base)} to ${shortId(range.head)})`;
  const verdict = ok ? style.green("✓ The change passes") : style.red("✖ The change is refused");
  const blocks = [
    [heading, ...paths.map((changed) => pathLine(changed, style))],
    findingLines(document, style),
    [...totalsOf(document), verdict],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
