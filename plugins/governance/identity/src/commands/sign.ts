import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import { grantOf } from "../policy/grants.ts";
import { endorsingKeys, ROTATION_NAMESPACE, rotationMessage } from "../policy/rotation.ts";
import { signMessage } from "../ssh/sign.ts";
import { services } from "./at-base.ts";
import type { Services } from "./at-base.ts";
import { cannotRotate, readDraft, saveDraft } from "./draft.ts";
import type { RotationDocument } from "./draft.ts";

async function sign(
  injected: Services,
  { plugin, input }: CommandCall<{ key?: string }>,
): Promise<CommandResult<RotationDocument>> {
  const draft = await readDraft(injected);
  const { old, hash, rotation } = draft;
  const start = "Run `chant workspace signers rotate` first.";
  if (typeof rotation === "string") throw cannotRotate(rotation, start);
  if (rotation?.version !== old.version + 1 || rotation.previous !== old.hash)
    throw cannotRotate(`there is no rotation from version ${old.version} to sign`, start);

  const statement = {
    namespace: ROTATION_NAMESPACE,
    message: rotationMessage(rotation, hash),
  };
  const { key, signature } = await signMessage(plugin, statement, input.key ?? true);
  const grant = grantOf(old.signers, { key, namespace: ROTATION_NAMESPACE, time: Date.now() });
  if (typeof grant === "string")
    throw cannotRotate(
      `the signature doesn't count: version ${old.version} ${grant}`,
      "Sign with a key of the set at base.",
    );
  const [principal = ""] = grant.names;
  if (endorsingKeys(old, rotation, hash).has(key.fingerprint)) return saveDraft(plugin, draft, rotation);
  return saveDraft(plugin, draft, {
    ...rotation,
    signatures: [...rotation.signatures, { principal, signature }],
  });
}

export default inject(services, sign);
