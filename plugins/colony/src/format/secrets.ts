import type { Json } from "chant-host/plugin";
import type { Secrets } from "../../contract.ts";
import type { Variables } from "./env-file.ts";

/** Shorter values, such as `true` or `8080`, would match ordinary text. */
const MIN_LENGTH = 8;
const MIN_CREDENTIAL_LENGTH = 4;
const CREDENTIAL_NAME = /KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL/i;

const STRING_LITERAL = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** `JSON.stringify` never escapes a dollar sign, so no message can forge this and have a secret filled in. */
const SEAL_START = "\\u0024{";
const SEAL_OR_BACKSLASH = /\\\\|\\u0024\{(\w+)\}/g;

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function anyOf(texts: readonly string[]): RegExp {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  return new RegExp(`(${longestFirst.map((text) => text.replaceAll(/[^\w]/g, "\\$&")).join("|")})`);
}

function isSecret([name, value]: readonly [string, string]): boolean {
  return (
    /^\w+$/.test(name) && value.length >= (CREDENTIAL_NAME.test(name) ? MIN_CREDENTIAL_LENGTH : MIN_LENGTH)
  );
}

export class SecretValues implements Secrets {
  readonly #variables: Variables;
  readonly #names: ReadonlyMap<string, string>;
  readonly #inText: RegExp | null = null;
  readonly #inJson: RegExp | null = null;

  constructor(variables: Variables) {
    this.#variables = variables;
    this.#names = new Map([...variables].filter(isSecret).map(([name, value]) => [value, name]));
    if (this.#names.size === 0) return;
    this.#inText = anyOf([...this.#names.keys()]);
    this.#inJson = anyOf([...this.#names.keys()].map(escaped));
  }

  holdsSecret(value: unknown): boolean {
    return this.#inJson?.test(JSON.stringify(value)) ?? false;
  }

  mask(text: string): string {
    return this.#replace(text, "${", (plain) => plain);
  }

  seal(value: unknown): string {
    const text = JSON.stringify(value);
    if (!this.#inJson?.test(text)) return text;
    return text.replaceAll(
      STRING_LITERAL,
      (literal) => `"${this.#replace(JSON.parse(literal), SEAL_START, escaped)}"`,
    );
  }

  unseal<Value = Json>(text: string): Value {
    const restored = text.replaceAll(SEAL_OR_BACKSLASH, (match, name: string | undefined) => {
      const value = name === undefined ? undefined : this.#variables.get(name);
      return value === undefined ? match : escaped(value);
    });
    return JSON.parse(restored) as Value;
  }

  #replace(text: string, opening: string, keep: (plain: string) => string): string {
    if (!this.#inText) return keep(text);
    // A split on a capturing pattern puts the matches at the odd indexes.
    const parts = text.split(this.#inText);
    return parts
      .map((part, index) => (index % 2 ? `${opening}${this.#names.get(part)}}` : keep(part)))
      .join("");
  }
}
