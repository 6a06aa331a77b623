import { isWithin } from "@chant-host/lib/paths";
import type { ChangedPath, Coverage, CoverageFinding, CoverageSeverity } from "../../contract.ts";
import type { Triage } from "./records.ts";

function findingOf(changed: ChangedPath, severity: CoverageFinding["severity"]): CoverageFinding {
  const { path, status, outOfScopeBy } = changed;
  const records = status === "uncovered" ? [] : [...new Set(outOfScopeBy.map(({ record }) => record))];
  const code = status === "uncovered" ? "change-uncovered" : "change-out-of-scope";
  const message =
    status === "uncovered"
      ? `no current decision or work item covers ${path}`
      : `${path} is out of scope for ${records.join(", ")}`;
  return {
    id: `finding:${code}:${path}`,
    code,
    path,
    message,
    severity,
    records,
    triage: { finding: code, region: path },
  };
}

function withTriage(found: CoverageFinding, triage: readonly Triage[]): CoverageFinding {
  const addressedBy = triage
    .filter(({ finding, region }) => finding === found.code && isWithin(found.path, region))
    .map(({ by: { record, state } }) => ({ record, state }));
  return Object.assign(found, { addressed: addressedBy.length > 0, addressedBy });
}

export function coverageFindings(
  paths: readonly ChangedPath[],
  severity: CoverageSeverity,
  triage: readonly Triage[] | null,
): CoverageFinding[] {
  if (severity === "off") return [];
  const findings = paths
    .filter(({ status }) => status === "uncovered" || status === "out-of-scope")
    .map((changed) => findingOf(changed, severity));
  return triage ? findings.map((finding) => withTriage(finding, triage)) : findings;
}

export function summaryOf(paths: readonly ChangedPath[]): Coverage["summary"] {
  const tally = { covered: 0, uncovered: 0, "out-of-scope": 0, ignored: 0, record: 0 };
  for (const { status } of paths) tally[status] += 1;
  const { covered, uncovered, "out-of-scope": outOfScope, ignored, record: records } = tally;
  return { paths: paths.length, covered, uncovered, outOfScope, ignored, records };
}
