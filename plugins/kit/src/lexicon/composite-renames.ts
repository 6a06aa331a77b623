/** Where `defaults` rename a member, the other members that call it by name follow. */
import { isDeepStrictEqual } from "node:util";
import { fieldsIn, nodeIn } from "./composite-values.ts";
import type { Props } from "./composite-values.ts";

/** By the last segments of a type: the ends of the dotted paths at which others give its `metadata.name`. */
export type References = Readonly<Record<string, readonly string[]>>;

interface Rename {
  readonly places: readonly string[];
  readonly from: unknown;
  readonly to: unknown;
}

function nameIn(props: unknown): unknown {
  return fieldsIn(fieldsIn(props)?.metadata)?.name;
}

function isSameName(value: unknown, name: unknown): boolean {
  return nodeIn(value)?.kind === "intrinsic"
    ? isDeepStrictEqual(nodeIn(value), nodeIn(name))
    : value === name;
}

/** What doesn't change keeps its identity, by which `--explain` knows it. */
function renamed(value: unknown, path: string, renames: readonly Rename[]): unknown {
  const rename = renames.find(
    ({ places, from }) => places.some((place) => path.endsWith(`.${place}`)) && isSameName(value, from),
  );
  if (rename) return rename.to;
  if (Array.isArray(value)) {
    const items = value.map((item) => renamed(item, path, renames));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  const fields = fieldsIn(value) ?? {};
  const changes = Object.entries(fields)
    .map(([key, field]) => [key, renamed(field, `${path}.${key}`, renames)] as const)
    .filter(([key, field]) => field !== fields[key]);
  return changes.length > 0 ? { ...fields, ...Object.fromEntries(changes) } : value;
}

export function followRenames(members: Props, defaults: Props, references: References = {}): void {
  const renames = Object.entries(defaults).flatMap(([key, overrides]): Rename[] => {
    const { type = "", props } = nodeIn(members[key]) ?? {};
    const [from, to] = [nameIn(props), nameIn(overrides)];
    const [, places] = Object.entries(references).find(([name]) => type.endsWith(`::${name}`)) ?? [];
    return places && from !== undefined && to !== undefined ? [{ places, from, to }] : [];
  });
  if (renames.length === 0) return;
  for (const node of Object.values(members).map(nodeIn))
    if (node?.props) node.props = renamed(node.props, "", renames) as Props;
}
