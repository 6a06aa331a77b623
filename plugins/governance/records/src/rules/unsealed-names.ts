import { isDeepStrictEqual } from "node:util";
import type { Statement } from "chant-host/contracts/identity";
import type { Plugin } from "chant-host/plugin";
import { listIn, objectIn, objectsIn, textIn } from "chant-host/plugin-kit";
import { ANSWER_SEALS_FIELD, answerStatement } from "../../../shared/answer-statement.ts";
import type { RecordKindDefinition } from "../../contract.ts";
import { tryDecode } from "../format/codec.ts";
import type { Decoder, RecordContent } from "../format/codec.ts";
import { AUTHOR_SEAL_FIELD, isApproved } from "../kinds/definition.ts";
import { authorStatement, verdictStatement } from "../reviews/statements.ts";
import { openTrust } from "../reviews/trust.ts";

/** Something that a record says a principal did. */
interface Attribution {
  /** What makes it the same one in another version of the record. */
  readonly substance: unknown;
  readonly statement: Statement;
  readonly seal: unknown;
}

function answersIn({ answers, idField }: RecordKindDefinition, { data }: RecordContent): Attribution[] {
  if (!answers) return [];
  const names = new Set([...listIn(data, "answered_by"), ...listIn(objectIn(data, "decider"), "by")]);
  return [...names].map(String).map((name) => {
    const statement = answerStatement(textIn(data, idField), data, name);
    return { substance: statement.message, statement, seal: objectIn(data, ANSWER_SEALS_FIELD)?.[name] };
  });
}

function reviewsIn(definition: RecordKindDefinition, content: RecordContent): Attribution[] {
  const { reviews, idField, stateField } = definition;
  if (!reviews) return [];
  const { data, digest } = content;
  const [id, state, decider] = [
    textIn(data, idField),
    textIn(data, stateField),
    textIn(data, reviews.decider),
  ];

  const verdicts = objectsIn(data, reviews.field).map((entry): Attribution => {
    const statement = verdictStatement(id, entry);
    return { substance: statement.message, statement, seal: entry.seal };
  });
  if (!decider || !isApproved(definition, state)) return verdicts;
  const statement = authorStatement({ id, digest, state }, decider);
  return [...verdicts, { substance: { decider }, statement, seal: data[AUTHOR_SEAL_FIELD] }];
}

/** Who a change newly says gave a verdict, decided or answered, without a seal of theirs that base trusts. */
export async function unsealedNamesIn(
  plugin: Plugin,
  definition: RecordKindDefinition,
  decode: Decoder,
  versions: { readonly before: readonly Buffer[]; readonly after: Buffer },
): Promise<string[]> {
  const read = (bytes: Buffer): Attribution[] => {
    const content = tryDecode(decode, bytes);
    return content ? [...reviewsIn(definition, content), ...answersIn(definition, content)] : [];
  };
  const earlier = versions.before.flatMap(read);
  const added = read(versions.after).filter(
    ({ substance }) => !earlier.some((other) => isDeepStrictEqual(other.substance, substance)),
  );
  if (added.length === 0) return [];
  const trust = await openTrust(plugin);
  const unsealed = added.filter(({ statement, seal }) => trust.check(statement, seal).attested !== true);
  return unsealed.map(({ statement }) => statement.principal);
}
