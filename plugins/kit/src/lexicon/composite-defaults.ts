/** Lays a composite's `defaults` over a member, so that what results can still be deployed. */
import type { References } from "./composite-renames.ts";
import { fieldsIn, nodeIn, pathText } from "./composite-values.ts";
import type { Mistake, Props, PropsPath } from "./composite-values.ts";

/** How the items of a list are told apart. */
interface ListRule {
  /** Fields or dotted paths, each unique in the list. An override finds its item by the first that it has. */
  readonly by: readonly string[];
  /** Fields with their defaults. Items that differ in one may share any but the first of `by`. */
  readonly within?: Props;
  /** The override takes its item's place, where two can't be merged. */
  readonly replace?: boolean;
  /** The list holds one item, which every override is for. */
  readonly isSingle?: boolean;
  /** A field that an added item must have. */
  readonly needs?: string;
}

/** A lexicon's `assets/merging.json`. */
export interface MergeRules {
  /** By the list's key, or by `<parent's key>.<key>`. Any other list is joined. */
  readonly lists?: Readonly<Record<string, ListRule>>;
  /** An object under a key of `in` may have only one of `keys`. A member itself is under "". */
  readonly rivals?: readonly { readonly in: readonly string[]; readonly keys: readonly string[] }[];
  readonly references?: References;
}

export type Merge = (base: Props, overrides: Props) => Props;

function valueAt(item: unknown, dotted: string): unknown {
  return dotted.split(".").reduce((value, key) => fieldsIn(value)?.[key], item);
}

function agreeOn(field: string, item: unknown, other: unknown, { by, within = {} }: ListRule): boolean {
  const value = valueAt(item, field);
  if (value === undefined || value !== valueAt(other, field)) return false;
  const isShared = ([key, usual]: [string, unknown]): boolean =>
    (valueAt(item, key) ?? usual) === (valueAt(other, key) ?? usual);
  return field === by[0] || Object.entries(within).every(isShared);
}

/** The place of the item that an override is for, or -1 if it adds one. */
function indexFor(override: unknown, items: readonly unknown[], rule: ListRule): number {
  if (rule.isSingle && fieldsIn(override) && fieldsIn(items[0])) return 0;
  const field = rule.by.find((candidate) => valueAt(override, candidate) !== undefined);
  return field === undefined ? -1 : items.findIndex((item) => agreeOn(field, override, item, rule));
}

export class DefaultsMerger {
  readonly #join: Merge;
  readonly #rules: MergeRules;
  readonly #refuse: (mistake: Mistake) => never;

  /** `join` merges objects and joins every list. */
  constructor(join: Merge, rules: MergeRules, refuse: (mistake: Mistake) => never) {
    this.#join = join;
    this.#rules = rules;
    this.#refuse = refuse;
  }

  /** `path` leads to the overrides, and `parent` is the key that they are under. */
  merge(base: Props, overrides: Props, path: PropsPath, parent = ""): Props {
    // This very object is kept, since `--explain` knows what it was made of.
    const joined = this.#join(base, overrides);
    const given = fieldsIn(overrides) ?? {};
    for (const [key, above] of Object.entries(given)) {
      const below = fieldsIn(base)?.[key];
      const rule = this.#listRule(`${parent}.${key}`) ?? this.#listRule(key);
      if (fieldsIn(below) && fieldsIn(above)) {
        Reflect.set(joined, key, this.merge(below as Props, above as Props, [...path, key], key));
      } else if (rule && Array.isArray(below) && Array.isArray(above)) {
        const items = this.#mergeList(below, above, rule, [...path, key]);
        if (items.length < below.length + above.length) Reflect.set(joined, key, items);
      }
    }
    for (const rival of this.#displaced(given, path, parent)) Reflect.deleteProperty(joined, rival);
    return joined;
  }

  #listRule(key: string): ListRule | undefined {
    const { lists = {} } = this.#rules;
    return Object.hasOwn(lists, key) ? lists[key] : undefined;
  }

  #displaced(given: Props, path: PropsPath, parent: string): string[] {
    const groups = (this.#rules.rivals ?? []).filter((group) => group.in.includes(parent));
    return groups.flatMap(({ keys }) => {
      const stated = keys.filter((key) => given[key] != null);
      // A deploy-time value may turn out to be absent.
      const [chosen, second] = stated.filter((key) => fieldsIn(given[key]) ?? !nodeIn(given[key]));
      if (second !== undefined)
        this.#invalid([...path, second], `can't stand beside ${chosen}`, "Keep one of them.");
      return stated.length === 0 ? [] : keys.filter((key) => !stated.includes(key));
    });
  }

  #mergeList(
    below: readonly unknown[],
    above: readonly unknown[],
    rule: ListRule,
    path: PropsPath,
  ): unknown[] {
    const items = [...below];
    for (const [index, override] of above.entries()) {
      const place = [...path, index];
      const found = indexFor(override, items, rule);
      if (found < 0 && rule.needs && fieldsIn(override) && valueAt(override, rule.needs) === undefined)
        this.#invalid(place, `needs a ${rule.needs}, since the list has several items`, "Add it.");
      const at = found < 0 ? items.length : found;
      const isWhole = found < 0 || rule.replace;
      items[at] = isWhole
        ? override
        : this.merge(items[at] as Props, override as Props, place, String(path.at(-1)));
      const others = items.toSpliced(at, 1);
      const shared = rule.by.find((key) => others.some((other) => agreeOn(key, items[at], other, rule)));
      if (shared !== undefined)
        this.#invalid(
          place,
          `has the ${shared} of another item`,
          `To change that item, give its ${rule.by[0]}.`,
        );
    }
    return items;
  }

  #invalid(path: PropsPath, problem: string, remedy: string): never {
    return this.#refuse({ code: "value-invalid", message: `${pathText(path)} ${problem}`, remedy, path });
  }
}
