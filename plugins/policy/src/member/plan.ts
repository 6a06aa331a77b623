import { groupBy } from "@chant-host/lib/collections";
import { readOverrides, withOverrides } from "../content/overrides.ts";
import type { Library } from "../content/library.ts";
import { readSnapshot, snapshotText } from "../content/snapshot.ts";
import type { Inheritance } from "../content/snapshot.ts";
import { memo } from "../memo.ts";
import { MANIFEST_FILE, SNAPSHOT_FILE } from "../names.ts";
import type { Session } from "../session.ts";
import { planBackups } from "./backups.ts";
import type { Backup } from "./backups.ts";
import { planCharter } from "./charter.ts";
import { planGitignore } from "./gitignore.ts";
import type { Ignoring } from "./gitignore.ts";
import { keyOfRow, recordSteps } from "./ledger.ts";
import { isOurs } from "./manifest.ts";
import type { Member, MemberManifest } from "./manifest.ts";
import { rendered, renderTargets } from "./render.ts";
import type { Rendered } from "./render.ts";
import { undefinedServers } from "./servers.ts";
import { importModeOf, planOutput, planStale } from "./step.ts";
import type { Planning, Step } from "./step.ts";

export interface PlanRequest {
  /** Its `manifest` is the one to plan from, which need not be the one on disk. */
  readonly member: Member;
  /** The manifest differs from its file, so it must be written. */
  readonly isPatched?: boolean;
  /** The manifest's file, if there is one, did not read, so it is backed up. */
  readonly replacesManifest?: boolean;
  /** What a workspace hands down now. Without it, the member goes by what it was last handed. */
  readonly inheritance?: Inheritance;
  readonly force?: boolean;
}

/** Everything that would change in one member. Making it writes nothing. */
export interface Plan {
  readonly member: Member;
  readonly steps: readonly Step[];
  readonly backups: ReadonlyMap<string, Backup>;
  readonly ignoring: Ignoring;
  /** Null if the file stays as it is. */
  readonly manifest: MemberManifest | null;
  readonly warnings: readonly string[];
}

const snapshots = memo<Rendered>();

function snapshotOf(inheritance: Inheritance, { tools }: MemberManifest): Rendered {
  const snapshot = snapshots(inheritance, "", () => {
    return rendered(
      { kind: "file", path: SNAPSHOT_FILE, source: "workspace-policy", content: snapshotText(inheritance) },
      [],
    );
  });
  return { ...snapshot, adapters: tools.slice(0, 1) };
}

async function planSteps(
  planning: Planning,
  library: Library,
  inheritance: Inheritance | undefined,
): Promise<Step[]> {
  const { session, member, rows } = planning;
  const charter = await planCharter(planning, library);
  const outputs = await renderTargets(session, member, library, charter.instructions);
  const isSkipped = (path: string): boolean => importModeOf(member, path) === "skip";
  // The blocks that stamity wrote around its charter stay with it.
  const isLeft = ({ kind, path }: Rendered["output"]): boolean =>
    charter.isForeign && kind === "block" && rows.get(path)?.every(isOurs) === false && member.disk.has(path);

  const steps = charter.step ? [charter.step] : [];
  if (inheritance) steps.push(await planOutput(planning, snapshotOf(inheritance, member.manifest)));
  for (const next of outputs) {
    if (!isSkipped(next.output.path) && !isLeft(next.output)) steps.push(await planOutput(planning, next));
  }
  const planned = new Set([SNAPSHOT_FILE, ...steps.map(({ path }) => path)]);
  for (const path of rows.keys()) {
    if (!planned.has(path) && !isSkipped(path)) steps.push(await planStale(planning, path));
  }
  return steps;
}

/** The artifacts that stamity gave the member from its own content. A skill with no prefix came from an override. */
function foreignArtifacts({ ledger }: MemberManifest): Set<string> {
  const rows = ledger.filter(
    (row) => !isOurs(row) && (row.artifactType !== "skill" || row.path.includes("/st-")),
  );
  return new Set(rows.map(keyOfRow));
}

export async function planMember(session: Session, request: PlanRequest): Promise<Plan> {
  const { member, isPatched, replacesManifest, inheritance, force = false } = request;
  const { disk, manifest } = member;
  const planning = { session, member, rows: groupBy(manifest.ledger, ({ path }) => path), force };
  const inherited = inheritance ?? (await readSnapshot(session, disk));
  const { library, warnings } = await withOverrides(
    session,
    inherited,
    await readOverrides(session, disk),
    foreignArtifacts(manifest),
  );
  warnings.push(...undefinedServers(planning, library));

  const steps = await planSteps(planning, library, inheritance);
  const recorded = recordSteps(planning, steps, library);
  const lost = steps.filter(({ outcome }) => outcome.needsBackup).map(({ path }) => path);
  const stamps = { generatedBy: session.plugin.host.version, updatedAt: new Date().toISOString() };
  return {
    member,
    steps,
    backups: planBackups(disk, replacesManifest ? [...lost, MANIFEST_FILE] : lost),
    ignoring: planGitignore(member, steps),
    manifest: recorded || isPatched ? { ...manifest, ...recorded, ...stamps } : null,
    warnings,
  };
}
