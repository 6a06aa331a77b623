/** What the collector refuses to start on, as its pipeline graph has it. */
import { Cursor, entryOf } from "chant-host/lexicon-kit";
import type { Complaint } from "chant-host/lexicon-kit";
import type { JsonObject } from "chant-host/plugin";
import { findCycles } from "chant-host/plugin-kit";
import { canConnect, pipelinesOf, splitId } from "./topology.ts";
import type { Pipeline } from "./topology.ts";

/** A complaint about a pipeline, and the place in it. */
export type PipelineFault = readonly [pipeline: string, complaint: Complaint, ...path: (string | number)[]];

const NAME = /^[^\p{Z}\p{C}\p{S}]{1,1024}$/u;

/** The components that carry one signal only, by their types without underscores, as both spellings then agree. */
const ONLY: Readonly<Record<string, string>> = {
  filelog: "logs",
  hostmetrics: "metrics",
  jaeger: "traces",
  prometheus: "metrics",
  prometheusremotewrite: "metrics",
  tailsampling: "traces",
  zipkin: "traces",
};

export function cannotStart(message: string, remedy: string): Complaint {
  return { code: "collector-invalid", message, remedy };
}

export function nameFault(name: unknown): Complaint | undefined {
  if (!name || NAME.test(String(name))) return undefined;
  return cannotStart("a name can't hold a space or a symbol", "Use letters, digits, - and _.");
}

function* listFaults(pipeline: Pipeline): Generator<PipelineFault> {
  const { id, signal } = pipeline;
  for (const role of ["receivers", "processors", "exporters"] as const) {
    for (const [index, component] of pipeline[role].entries()) {
      const only = entryOf(ONLY, splitId(component)[0].replaceAll("_", "")) ?? signal;
      if (only !== signal)
        yield [
          id,
          cannotStart(`"${component}" carries only ${only}`, `Move it to a ${only} pipeline.`),
          role,
          index,
        ];
      if (role === "processors" && pipeline[role].indexOf(component) < index)
        yield [
          id,
          cannotStart(
            `"${component}" is listed twice`,
            "List it once, or make another with a name of its own.",
          ),
          role,
          index,
        ];
    }
  }
}

export function* pipelineFaults(config: JsonObject): Generator<PipelineFault> {
  const pipelines = pipelinesOf(config);
  const connectors = new Cursor(config)
    .at("connectors")
    .members()
    .map(({ key }) => String(key));
  const joins = (from: Pipeline, to: Pipeline, connector: string): boolean =>
    from.exporters.includes(connector) &&
    to.receivers.includes(connector) &&
    canConnect(splitId(connector)[0], from.signal, to.signal);

  for (const pipeline of pipelines) {
    yield* listFaults(pipeline);
    for (const connector of connectors) {
      const remedy =
        "A connector joins the exporters of one pipeline to the receivers of another, of signals that it takes.";
      if (pipeline.exporters.includes(connector) && !pipelines.some((to) => joins(pipeline, to, connector)))
        yield [pipeline.id, cannotStart(`no pipeline can receive from "${connector}"`, remedy), "exporters"];
      if (
        pipeline.receivers.includes(connector) &&
        !pipelines.some((from) => joins(from, pipeline, connector))
      )
        yield [pipeline.id, cannotStart(`no pipeline can export to "${connector}"`, remedy), "receivers"];
    }
  }
  const after = (from: Pipeline): Pipeline[] =>
    pipelines.filter((to) => connectors.some((connector) => joins(from, to, connector)));
  for (const cycle of findCycles(pipelines, after)) {
    const ids = cycle.map(({ id }) => id);
    yield [
      ids[0] ?? "",
      cannotStart(`${ids.join(" -> ")} is a cycle`, "Remove one of its connectors."),
      "exporters",
    ];
  }
}
