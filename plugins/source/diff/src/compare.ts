import type { BuiltItem, Inspection, LexiconOutput } from "chant-host/contracts/build";
import type { Screen } from "chant-host/contracts/secrets";
import { differences } from "../../shared/differences.ts";
import type { Difference } from "../../shared/differences.ts";
import type { Change, PropertyChange } from "../contract.ts";
import { shownChange } from "./masking.ts";
import { pair } from "./pairing.ts";

interface Compared {
  readonly before: BuiltItem;
  readonly after: BuiltItem;
  readonly found: readonly Difference[];
}

/** A lexicon that lists no items has one for each file. */
function itemsOf(output: LexiconOutput | undefined): readonly BuiltItem[] {
  if (!output || output.items) return output?.items ?? [];
  const files = { output: "text" in output ? output.text : output.document, ...output.files };
  return Object.entries(files).map(([id, value]) => ({ id, type: "file", entity: id, value }));
}

function compared([before, after]: readonly [BuiltItem, BuiltItem]): Compared {
  return { before, after, found: differences(before.value, after.value) };
}

async function propertiesOf(screen: Screen, one: Compared): Promise<PropertyChange[]> {
  const properties: PropertyChange[] = [];
  for (const difference of one.found) properties.push(await shownChange(screen, one, difference));
  return properties;
}

/** What a deployment destroys comes first. */
export async function compareLexicon(
  screen: Screen,
  lexicon: string,
  base: Inspection,
  head: Inspection,
): Promise<Change[]> {
  const { kept, renamed, removed, added } = pair(
    itemsOf(base.outputs.get(lexicon)),
    itemsOf(head.outputs.get(lexicon)),
  );
  const about = ({ type, id, entity }: BuiltItem, action: Change["action"]): Change => ({
    lexicon,
    action,
    type,
    id,
    entity,
    properties: [],
  });
  const changes = removed.map((item) => about(item, "remove"));
  for (const one of renamed.map(compared))
    changes.push({
      ...about(one.after, "rename"),
      formerId: one.before.id,
      properties: await propertiesOf(screen, one),
    });

  const both = kept.map(compared);
  const replacements = await head.replacements(
    lexicon,
    both.map(({ before, after, found }) => ({ before, after, paths: found.map(({ path }) => path) })),
  );
  const replaced = new Map(replacements.map(({ item, ...replacement }) => [item, replacement]));
  const updates: Change[] = [];
  for (const one of both.filter(({ after, found }) => found.length > 0 || replaced.has(after)))
    updates.push({
      ...about(one.after, "update"),
      replacement: replaced.get(one.after),
      properties: await propertiesOf(screen, one),
    });
  updates.sort((a, b) => Number(!a.replacement) - Number(!b.replacement));
  return [...changes, ...updates, ...added.map((item) => about(item, "add"))];
}
