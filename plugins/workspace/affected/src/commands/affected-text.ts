import type { Style } from "chant-host/plugin";
import { count, oneLine, placeOf, table } from "chant-host/plugin-kit";
import type { AffectedDocument, Cause } from "../../contract.ts";
import { ownersHeading } from "../summary.ts";

const REASONS_SHOWN = 3;
const PATHS_SHOWN = 20;

function firstOf(paths: readonly string[]): string {
  return paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : paths.join("");
}

function describe(cause: Cause): string {
  switch (cause.type) {
    case "files":
      return `changed ${firstOf(cause.paths)}`;
    case "generator-source":
      return `generates from ${firstOf(cause.paths)}`;
    case "input":
      return `reads ${firstOf(cause.paths)}`;
    case "lockfile":
      return `built with ${firstOf(cause.paths)}`;
    case "shared":
      return `may read ${cause.paths[0]}`;
    case "unreadable":
      return `${placeOf(cause.location)} is not understood: ${cause.message}`;
    case "package":
      return `depends on ${cause.dir} (${cause.ecosystem})`;
    case "declaration":
      return "its entry changed";
    case "link":
      return `links to ${cause.member}`;
    case "possible-link":
      return `may link to ${cause.member} (${cause.message})`;
    case "dependency":
      return `depends on ${cause.member} (${cause.ecosystem})`;
  }
}

/** The first few, then how many are left out. */
function abridged<Item>(items: readonly Item[], limit: number, show: (item: Item) => string): string[] {
  const shown = items.slice(0, limit).map(show);
  return items.length > limit ? [...shown, `and ${items.length - limit} more`] : shown;
}

function list(style: Style, heading: string, items: readonly string[]): string {
  const lines = abridged(items, PATHS_SHOWN, oneLine);
  return items.length === 0 ? "" : [style.bold(heading), ...lines].join("\n  ");
}

export function affectedText(
  { members, removed, unowned, shared, summary }: AffectedDocument,
  style: Style,
): string {
  const rows = members.map(({ name, reasons, owners = [] }) => [
    name,
    abridged(reasons, REASONS_SHOWN, describe).join("; "),
    owners.join(" "),
  ]);
  const isShared = new Set(shared);
  const share = `${summary.affected} of ${count(summary.members, "member")}`;
  return [
    rows.length === 0 ? "" : table(style, ["MEMBER", "WHY", ownersHeading(members)], rows),
    list(style, "Removed", removed),
    list(
      style,
      "Owned by no member",
      unowned.filter((path) => !isShared.has(path)),
    ),
    list(style, "Affecting every member, since none names them as an input", shared),
    `${share} affected by ${count(summary.paths, "changed path")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
