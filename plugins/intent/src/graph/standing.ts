import { parseConstraint } from "@chant-host/lib/constraints";
import { isWithin } from "@chant-host/lib/paths";
import { carriedBy, implementedBy, trailerFor } from "./relevance.ts";
import { hasRead } from "./story.ts";
import type { Bearing, Change, Story } from "./story.ts";

export type CommitState = "decided" | "decided-by-window" | "undecided";

/** How one commit stands to the records of its time. */
export interface Standing {
  readonly change: Change;
  /** Null if no decision kind was read. */
  readonly state: CommitState | null;
  readonly decisions: ReadonlyMap<Bearing, CommitState>;
  readonly items: readonly Bearing[];
}

/** A path inside a directory region governs only the commits that changed something under it. */
function governs({ region }: Story, { reaches, window }: Bearing, { commit }: Change): boolean {
  const covers = (entry: string): boolean => {
    const { target } = parseConstraint(entry);
    return isWithin(region.path, target) || commit.files.some(({ path }) => isWithin(path, target));
  };
  return (
    window.holds(commit.sha) &&
    reaches.some(({ entry, granularity }) => granularity === "path" && covers(entry))
  );
}

export function implementersOf({ items }: Story, { record }: Bearing): Bearing[] {
  return items.filter((item) => implementedBy(item).includes(record.id ?? ""));
}

/** By a trailer that names the decision or an item implementing it, or by a contract or issue that it constrains. */
function isOwnWork(story: Story, decision: Bearing, change: Change): boolean {
  const carried = carriedBy(change);
  if (decision.record.constrains.some((entry) => change.mentions.includes(entry))) return true;
  return (
    carried.length > 0 &&
    [decision, ...implementersOf(story, decision)].some((named) => carried.includes(trailerFor(named)))
  );
}

export function standingOf(story: Story, change: Change): Standing {
  const decisions = new Map<Bearing, CommitState>();
  for (const decision of story.decisions.filter((candidate) => governs(story, candidate, change)))
    decisions.set(decision, isOwnWork(story, decision, change) ? "decided" : "decided-by-window");

  const [first = "undecided"] = decisions.values();
  const state = [...decisions.values()].includes("decided") ? "decided" : first;
  const items = story.items.filter((item) => governs(story, item, change));
  return { change, state: hasRead(story, "decision") ? state : null, decisions, items };
}
