import type { Identity } from "chant-host/contracts/identity";
import { ChantError, pluginDisabled } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import { ANSWER_SEALS_FIELD, answerStatement } from "../../../shared/answer-statement.ts";
import type { AnswerInput } from "../../contract.ts";

/** The field of seals for an answer, in which each `--sign` is the key of the `--by` in its position. */
export async function sealsOn(
  identity: Identity | null,
  { id, by, sign = [] }: AnswerInput,
  answer: JsonObject,
): Promise<JsonObject> {
  if (sign.length === 0) return {};
  if (sign.length !== by.length) {
    throw new ChantError("write-usage-invalid", "--sign and --by are not given equally often", {
      remedy: "Give each person's key, in the order of their names.",
    });
  }
  if (!identity)
    throw pluginDisabled("identity", 'the plugin "identity" is off', { otherwise: "leave out --sign" });

  const seals = new Map<string, JsonObject>();
  for (const [index, name] of by.entries())
    seals.set(name, { ...(await identity.seal(answerStatement(id, answer, name), sign[index] as string)) });
  return { [ANSWER_SEALS_FIELD]: Object.fromEntries(seals) };
}
