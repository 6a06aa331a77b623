import { pathGlob } from "@chant-host/lib/path-glob";
import type { ChangedPath } from "../../contract.ts";
import type { Difference } from "../git/diff.ts";
import { constraintsOf, disowns, exclusionsOf } from "./claims.ts";
import type { HeadRecords } from "./records.ts";

export interface Landscape {
  readonly records: HeadRecords;
  readonly ignore: readonly string[];
  readonly generated: ReadonlySet<string>;
  memberOf(path: string): string | null;
}

function statusOf(
  isRecord: boolean,
  isIgnored: boolean,
  exclusions: number,
  covers: number,
): ChangedPath["status"] {
  if (isRecord) return "record";
  if (isIgnored) return "ignored";
  if (exclusions > 0) return "out-of-scope";
  return covers > 0 ? "covered" : "uncovered";
}

/** Gives each changed path the first status that applies to it. */
export function classify(differences: readonly Difference[], landscape: Landscape): ChangedPath[] {
  const { records, generated, memberOf } = landscape;
  const ignores = landscape.ignore.map((glob) => ({ glob, matches: pathGlob(glob) }));
  const constraintsOn = constraintsOf(records.current);
  const changed = differences.map((difference) => {
    const member = memberOf(difference.path);
    return { difference, member, claims: constraintsOn(difference.path, member) };
  });
  const inHand = new Set(records.inHand);
  for (const { claims } of records.inHand ? [] : changed) {
    for (const { by } of claims) inHand.add(by);
  }
  const exclusionsOn = exclusionsOf([...inHand]);

  return changed.map(({ difference: { path, change, from }, member, claims }) => {
    const isRecord = change !== "deleted" && records.kinds.some((kind) => kind.holds(path));
    const ignoredBy = ignores.find(({ matches }) => matches(path))?.glob ?? null;
    const coveredBy = claims.filter(({ by }) => !disowns(by, path)).map(({ claim }) => claim);
    // Moving a file away changes it as much as editing it does.
    const excluded =
      from === null ? exclusionsOn(path) : [...new Set([...exclusionsOn(path), ...exclusionsOn(from)])];
    const outOfScopeBy = excluded.map(({ claim }) => claim);
    const status = statusOf(isRecord, ignoredBy !== null, outOfScopeBy.length, coveredBy.length);
    return {
      path,
      change,
      from,
      member,
      generated: generated.has(path),
      status,
      coveredBy,
      outOfScopeBy,
      ignoredBy,
    };
  });
}
