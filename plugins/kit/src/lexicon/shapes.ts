/** What a value may be. Lexicons reduce their makers' schemas to this, to check properties and to write types. */
export type Shape =
  | "string"
  | "number"
  | "boolean"
  | "null"
  | "any"
  | { readonly choices: readonly string[] }
  | Bounded
  | { readonly list: Shape }
  | { readonly map: Shape }
  | { readonly record: string }
  | { readonly oneOf: readonly Shape[] };

/** A string or a number that must meet more. For a string, `min` and `max` bound its length. */
export interface Bounded {
  readonly scalar: "string" | "number";
  readonly min?: number;
  readonly max?: number;
  /** Bounds that a number may not reach. */
  readonly above?: number;
  readonly below?: number;
  readonly integer?: boolean;
  readonly pattern?: string;
  /** What the pattern means, such as "base64". */
  readonly meaning?: string;
}

export interface RecordShape {
  readonly fields: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  /** The shape of any other key. Without it, another key is an error. */
  readonly rest?: Shape;
}

/** By the name that `{ record }` gives. */
export type Records = Readonly<Record<string, RecordShape>>;

export interface DocumentedRecord extends RecordShape {
  readonly doc?: string;
  readonly fieldDocs?: Readonly<Record<string, string | undefined>>;
}

export type DocumentedRecords = Record<string, DocumentedRecord>;

/** Editors want the documentation, and builds needn't parse it. */
export function withoutDocs(records: DocumentedRecords): Records {
  const entries = Object.entries(records).map(([name, { fields, required, rest }]) => {
    return [name, { fields, required: required?.length ? required : undefined, rest }];
  });
  return Object.fromEntries(entries) as Records;
}
