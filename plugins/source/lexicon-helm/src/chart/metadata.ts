/** Chart.yaml. */
import { objectOf } from "chant-host/lexicon-kit";
import type { Json, JsonObject } from "chant-host/plugin";
import { ofClass } from "../classes.ts";
import type { ClassName, Resource } from "../classes.ts";
import { readProps } from "./data.ts";
import type { ChartFiles } from "./files.ts";
import { RECORDS } from "./shapes.ts";

const DEFAULTS = { apiVersion: "v2", name: "my-chart", version: "0.1.0", type: "application" };

export const ONE_CHART = "A build is one chart. Give each chart a directory, and build each by itself.";

/** `helm lint` refuses a `type` in a chart of the first format. */
function withDefaults(props: JsonObject): JsonObject {
  return { ...DEFAULTS, ...(props.apiVersion === "v1" && { type: undefined }), ...props };
}

function inOrder(props: JsonObject, className: ClassName): JsonObject {
  const known = Object.keys(RECORDS[className].fields).map((field) => [field, undefined]);
  return { ...Object.fromEntries(known), ...props };
}

function dependencyOf(props: JsonObject): JsonObject {
  const { importValues, ...rest } = props;
  return inOrder({ "import-values": importValues, ...rest }, "HelmDependency");
}

/** An entry that is both listed in the Chart and exported is written once. */
function entriesOf(
  listed: Json | undefined,
  exported: JsonObject[],
  arrange: (props: JsonObject) => JsonObject,
): JsonObject[] | undefined {
  const all = [...(Array.isArray(listed) ? listed.map(objectOf) : []), ...exported].map(arrange);
  const distinct = new Map(all.map((entry) => [JSON.stringify(entry), entry]));
  return distinct.size > 0 ? [...distinct.values()] : undefined;
}

/** `names` has the name of every Chart, with that of the one which is written last. */
export function readMetadata(
  resources: readonly Resource[],
  { input, items }: ChartFiles,
): { metadata: JsonObject; names: string[] } {
  const read = (className: ClassName): JsonObject[] =>
    ofClass(resources, className).map((resource) => readProps(resource, className, input));
  const charts = read("Chart").map(withDefaults);
  const chart: JsonObject = charts.at(-1) ?? DEFAULTS;
  const { dependencies, ...rest } = inOrder(chart, "Chart");
  const metadata = {
    ...rest,
    maintainers: entriesOf(rest.maintainers, read("HelmMaintainer"), (props) =>
      inOrder(props, "HelmMaintainer"),
    ),
    dependencies: entriesOf(dependencies, read("HelmDependency"), dependencyOf),
  };

  const entities = ofClass(resources, "Chart").map(({ name }) => name);
  const winner = entities.pop();
  for (const entity of entities) {
    const message = `"${winner}" is written in place of this Chart, and gets its templates`;
    input.report({
      entity,
      path: [],
      code: "chart-repeated",
      severity: "warning",
      message,
      remedy: ONE_CHART,
    });
  }
  if (winner !== undefined) items.push({ id: "Chart.yaml", type: "Chart", entity: winner, value: metadata });
  const others = new Set(charts.map(({ name }) => String(name)).filter((name) => name !== chart.name));
  return { metadata, names: [...others, String(chart.name)] };
}
