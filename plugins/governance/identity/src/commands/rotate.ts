import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import { signsIn } from "../policy/grants.ts";
import { endorsingKeys, ROTATION_NAMESPACE } from "../policy/rotation.ts";
import type { Rotation } from "../policy/rotation.ts";
import { services } from "./at-base.ts";
import type { Services } from "./at-base.ts";
import { cannotRotate, readDraft, saveDraft } from "./draft.ts";
import type { Draft, RotationDocument } from "./draft.ts";

/** A set that can't meet its own threshold could never be replaced. */
function requireReachable(threshold: number, { policy: { signers } }: Draft): void {
  const lines = signers.filter((line) => signsIn(line, ROTATION_NAMESPACE));
  const hasAuthority = lines.some(({ certAuthority }) => certAuthority);
  const usable = hasAuthority ? Infinity : new Set(lines.map(({ fingerprint }) => fingerprint)).size;
  if (Number.isInteger(threshold) && threshold >= 1 && threshold <= usable) return;
  throw cannotRotate(
    `the threshold must be a whole number from 1 up, and the new set has ${count(usable, "key")} to meet it`,
    `Lower --threshold, or list more keys that may sign in ${ROTATION_NAMESPACE}.`,
  );
}

async function rotate(
  injected: Services,
  { plugin, input }: CommandCall<{ threshold?: string }>,
): Promise<CommandResult<RotationDocument>> {
  const draft = await readDraft(injected);
  const { old, hash, policy } = draft;
  const threshold = Number(input.threshold ?? old.threshold);
  requireReachable(threshold, draft);
  if (hash === old.hash && threshold === old.threshold)
    throw cannotRotate(`${policy.signersPath} is the same as at base`, "Edit it, or pass a new --threshold.");

  const rotation: Rotation = {
    schema: 1,
    version: old.version + 1,
    previous: old.hash,
    threshold,
    signatures: [],
  };
  const collected = typeof draft.rotation === "object" ? (draft.rotation?.signatures ?? []) : [];
  const signatures = collected.filter(
    (signature) => endorsingKeys(old, { ...rotation, signatures: [signature] }, hash).size > 0,
  );
  return saveDraft(plugin, draft, { ...rotation, signatures });
}

export default inject(services, rotate);
