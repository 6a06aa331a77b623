import type { JsonService } from "chant-host/plugin";

export interface FaultDetail {
  readonly code: string;
  readonly remedy: string;
  /** A word that may be a misspelling, and the words that are right. */
  readonly guess?: { readonly word: string; readonly among: readonly string[] };
  /** Where it lies in the argument of a composite. */
  readonly path?: readonly (string | number)[];
}

/** A mistake that the authoring API catches. Fold and the child throw the same one. */
export class SourceFault extends TypeError {
  readonly detail: FaultDetail;

  constructor(message: string, detail: FaultDetail) {
    super(message);
    this.detail = detail;
  }
}

export function remedyOf({ remedy, guess }: FaultDetail, json: JsonService): string {
  return guess ? json.suggest(guess.word, guess.among, remedy) : remedy;
}
