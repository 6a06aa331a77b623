import type { Statement } from "chant-host/contracts/identity";
import type { JsonObject } from "chant-host/plugin";
import { textIn } from "chant-host/plugin-kit";
import { endOfDay } from "./record-fields.ts";

/** The seals of a question's answerers, by name. Upstream's schema has no field for them. */
export const ANSWER_SEALS_FIELD = "x-seals";

/** What an answerer seals. A question's id follows from its point and inputs. */
export function answerStatement(id: string | null, fields: JsonObject, principal: string): Statement {
  const day = textIn(fields, "answered_on") ?? "";
  return {
    namespace: "chant-answer",
    message: [id, JSON.stringify(fields.answer), principal, day].join("\n"),
    principal,
    time: endOfDay(day),
  };
}
