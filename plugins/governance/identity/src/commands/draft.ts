import { join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { CommandResult, Plugin } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import type { TrustPolicy } from "../../contract.ts";
import { describeBreak } from "../policy/history.ts";
import { rotationPathOf } from "../policy/read.ts";
import { endorsingKeys, hashSigners, readProposal } from "../policy/rotation.ts";
import type { Proposal, Rotation, SignerSet } from "../policy/rotation.ts";
import { readBase } from "./at-base.ts";
import type { Services } from "./at-base.ts";

/** The signer set in the working tree, on its way to replacing base's. */
export interface Draft {
  readonly old: SignerSet;
  readonly hash: string;
  readonly policy: TrustPolicy;
  readonly rotation: Proposal["rotation"];
  /** The rotation file's absolute path, and its bytes as they were read. */
  readonly file: { readonly path: string; readonly expected: Buffer | null };
}

export interface RotationDocument extends Omit<Rotation, "schema" | "signatures"> {
  readonly path: string;
  readonly signed: number;
  readonly needed: number;
}

export function cannotRotate(message: string, remedy: string): ChantError {
  return new ChantError("signers-rotation-invalid", message, { remedy });
}

export async function readDraft(injected: Services): Promise<Draft> {
  const { plugin } = injected;
  const { repository, history, set: old } = await readBase(injected);
  if (history.broken)
    throw cannotRotate(describeBreak(history.broken), "Delete the signers file on base, then add it back.");
  if (!old)
    throw cannotRotate("base has no signers file", "Commit the file. The first set needs no rotation.");

  const tree = plugin.workspaces.treeAt(repository.root);
  const { policy, signersText, rotation } = await readProposal(plugin, (path) => tree.readBytes(path));
  if (signersText === null)
    throw cannotRotate(policy.problems[0] ?? `there is no ${policy.signersPath}`, "Write the new set first.");
  const path = rotationPathOf(policy);
  const file = { path: join(repository.root, path), expected: await tree.readBytes(path) };
  return { old, hash: hashSigners(signersText), policy, rotation, file };
}

export async function saveDraft(
  plugin: Plugin,
  { old, hash, policy, file }: Draft,
  rotation: Rotation,
): Promise<CommandResult<RotationDocument>> {
  const content = `${JSON.stringify(rotation, null, 2)}\n`;
  await plugin.writer.apply({ action: "signers rotate", files: [{ ...file, content }] });

  const { version, previous, threshold } = rotation;
  const [path, signed, needed] = [
    rotationPathOf(policy),
    endorsingKeys(old, rotation, hash).size,
    old.threshold,
  ];
  const next =
    signed >= needed
      ? "Commit it with the signers file."
      : `A signer of version ${old.version} adds one with \`chant workspace signers sign --key <file>\`.`;
  return {
    data: { path, version, previous, threshold, signed, needed },
    text: () =>
      `${path}: version ${version} has ${count(signed, "signature")}, and needs ${needed}.\n${next}`,
  };
}
