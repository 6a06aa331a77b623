import type { CommandCall, CommandResult } from "chant-host/plugin";
import { endorsingKeys, ROTATION_NAMESPACE, rotationMessage } from "../policy/rotation.ts";
import { principalsOfKey } from "../policy/signers.ts";
import seal from "../ssh/sign.ts";
import { cannotRotate, readDraft, saveDraft } from "./draft.ts";
import type { RotationDocument } from "./draft.ts";

export default async function sign({
  plugin,
  input,
}: CommandCall<{ key?: string }>): Promise<CommandResult<RotationDocument>> {
  const draft = await readDraft(plugin);
  const { old, hash, rotation } = draft;
  const start = "Run `chant workspace signers rotate` first.";
  if (typeof rotation === "string") throw cannotRotate(rotation, start);
  if (rotation?.version !== old.version + 1 || rotation.previous !== old.hash)
    throw cannotRotate(`there is no rotation from version ${old.version} to sign`, start);

  const statement = {
    principal: "",
    namespace: ROTATION_NAMESPACE,
    message: rotationMessage(rotation, hash),
  };
  const { key, signature } = await seal(plugin, statement, input.key ?? true);
  const [principal] = principalsOfKey(old.signers, key, ROTATION_NAMESPACE);
  if (!principal) {
    const message = `version ${old.version} does not list the key ${key} for ${ROTATION_NAMESPACE}`;
    throw cannotRotate(message, "Sign with a key of the set at base.");
  }
  if (endorsingKeys(old, rotation, hash).has(key)) return saveDraft(plugin, draft, rotation);
  return saveDraft(plugin, draft, {
    ...rotation,
    signatures: [...rotation.signatures, { principal, signature }],
  });
}
