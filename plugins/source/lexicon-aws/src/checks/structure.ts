import type { OutputRule, RuleContext } from "chant-host/lexicon-kit";
import { findCycles, oncePer } from "chant-host/plugin-kit";
import { mentionsIn } from "../functions.ts";
import { roleOf } from "../references.ts";
import { OUTPUT, SERVERLESS, SETTINGS } from "../tables.ts";
import { onProperties } from "./rule.ts";

type Item = RuleContext["item"];

const RETIRED_RUNTIME =
  /^(nodejs(\d|1[0-8])?(\.\w+)?|python(2\.7|3\.[6-9])|dotnet(core.*|[5-7].*)|java8|ruby2\..*|go1\.x|provided)$/;

/** Each cycle, by its first resource. */
const cyclesOf = oncePer((items: readonly Item[]): Map<Item | undefined, Item[]> => {
  // A serverless resource becomes several, so what names it and what it names need not meet.
  const resources = items.filter(
    ({ type }) =>
      roleOf(type) === "resource" && type !== OUTPUT && type !== SETTINGS && !type.startsWith(SERVERLESS),
  );
  const byId = new Map(resources.map((item) => [item.id, item]));
  const neededBy = ({ value }: Item): Item[] =>
    mentionsIn(value).flatMap(({ namespace, name }) =>
      namespace === "value" || namespace === "resource" ? (byId.get(name) ?? []) : [],
    );
  return new Map(findCycles(resources, neededBy).map((cycle) => [cycle[0], cycle]));
});

export const STRUCTURE: Record<string, OutputRule> = {
  COR020: {
    severity: "error",
    *check(resource, { items, item }) {
      const cycle = cyclesOf(items).get(item);
      if (cycle) yield [resource, `${cycle.map(({ id }) => id).join(" -> ")} is a cycle`];
    },
  },
  WAW011: onProperties("Lambda::Function Serverless::Function", function* (properties) {
    const runtime = properties.at("Runtime");
    if (RETIRED_RUNTIME.test(runtime.text)) yield [runtime, `${runtime.text} gets no more security patches`];
  }),
};
