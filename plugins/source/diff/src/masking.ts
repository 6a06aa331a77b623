/** A diff is pasted into pull requests, so no secret goes into it. */
import type { BuiltItem } from "chant-host/contracts/build";
import type { ValuePath } from "chant-host/contracts/fold";
import type { Screen } from "chant-host/contracts/secrets";
import { Cursor } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";
import type { Difference } from "../../shared/differences.ts";
import type { PropertyChange } from "../contract.ts";
import { screenedSecrets } from "./screening.ts";
import { assignedSecrets, isSecretSetting } from "./settings.ts";
import type { Span } from "./settings.ts";

const HIDDEN = "(hidden)";
const CHANGED = "(hidden, changed)";
const MIN_REPEAT_LENGTH = 4;

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** A variable in a list is named by the key beside its value, and an argument by the flag before it. */
function nameOf(place: Cursor, root: Cursor): string {
  const { key } = place;
  const holder = root.at(...place.path.slice(0, -1));
  if (typeof key === "number") return /^--?([\w-]+)$/.exec(holder.at(key - 1).text)?.[1] ?? "";
  if (!/^(Parameter)?value$/i.test(String(key))) return String(key);
  return ["name", "Name", "Key", "OptionName"].map((label) => holder.at(label).text).find(Boolean) ?? "";
}

/** A function that puts a secret together, such as `Fn::Join`, has its pieces below the secret's key. */
function namesOf(place: Cursor, root: Cursor): string[] {
  const start = place.path.findIndex((key) => /^Fn::(Join|Sub|Base64)$/.test(String(key)));
  const whole = start < 0 || place.key === "Ref" ? place : root.at(...place.path.slice(0, start));
  return [place, whole].map((one) => nameOf(one, root).replace(/String$/, ""));
}

function isSecret(place: Cursor, root: Cursor, { secretKeys }: BuiltItem): boolean {
  if (secretKeys?.includes(String(place.path[0])) || (secretKeys && place.key === LAST_APPLIED)) return true;
  return namesOf(place, root).some((name) => isSecretSetting(name, place.text));
}

/** A secret may be written again, with nothing beside it to tell. A short one would match by chance. */
function withRepeats(text: string, span: Span): Span[] {
  const secret = text.slice(...span).replaceAll(/^["']|["']$/g, "");
  const spans = [span];
  if (secret.length < MIN_REPEAT_LENGTH) return spans;
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
    spans.push([at, at + secret.length]);
  return spans;
}

function merged(spans: readonly Span[]): Span[] {
  const result: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/** One side of a changed property. */
class Side {
  readonly #item: BuiltItem;
  readonly #root: Cursor;
  readonly #place: Cursor;
  readonly #spans = new Map<string, readonly Span[]>();

  constructor(item: BuiltItem, path: ValuePath) {
    this.#item = item;
    this.#root = new Cursor(item.value);
    this.#place = this.#root.at(...path);
  }

  /** Gives the secrets that stand within its strings. */
  async findSecrets(screen: Screen): Promise<string[]> {
    const strings = this.#place.strings();
    const screened = await screenedSecrets(screen, strings);
    return strings.flatMap((place, index) => {
      const found = [...assignedSecrets(place), ...(screened[index] ?? [])];
      const spans = merged(found.flatMap((span) => withRepeats(place.text, span)));
      this.#spans.set(JSON.stringify(place.path), spans);
      return spans.map((span) => place.text.slice(...span));
    });
  }

  masked(maskOf: (secret: string) => string, place = this.#place): Json | undefined {
    const { value } = place;
    if (Array.isArray(value)) return place.items().map((child) => this.masked(maskOf, child) ?? null);
    if (isJsonObject(value))
      return Object.fromEntries(
        place.members().map((child) => [String(child.key), this.masked(maskOf, child)]),
      );
    if (value != null && isSecret(place, this.#root, this.#item)) return HIDDEN;
    if (typeof value !== "string") return value;
    return (this.#spans.get(JSON.stringify(place.path)) ?? []).reduceRight(
      (text, [start, end]) => text.slice(0, start) + maskOf(value.slice(start, end)) + text.slice(end),
      value,
    );
  }
}

/** A difference as it may be shown. A secret that changes says so, since its line would look the same. */
export async function shownChange(
  screen: Screen,
  items: { readonly before: BuiltItem; readonly after: BuiltItem },
  { path, before, after }: Difference,
): Promise<PropertyChange> {
  const [old, fresh] = [new Side(items.before, path), new Side(items.after, path)];
  const former = before === undefined ? [] : await old.findSecrets(screen);
  if (after !== undefined) await fresh.findSecrets(screen);
  const isChanged = (secret: string): boolean => former.length > 0 && !former.includes(secret);
  return {
    path,
    ...(before !== undefined && { before: old.masked(() => HIDDEN) }),
    ...(after !== undefined && { after: fresh.masked((secret) => (isChanged(secret) ? CHANGED : HIDDEN)) }),
  };
}
