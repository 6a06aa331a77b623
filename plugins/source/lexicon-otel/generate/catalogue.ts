/**
 * The collector's components. The core ones take their settings from `settings.json`. The others have more settings
 * than are listed here, so any other key is passed on.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RecordShape, Shape } from "chant-host/lexicon-kit";
import type { Kind } from "../src/tables.ts";
import { DURATION, TELEMETRY_RECORDS, UNPUBLISHED } from "./unpublished.ts";

type Fields = RecordShape["fields"];

export interface Component extends RecordShape {
  readonly kind: Kind;
  readonly type: string;
}

function all(shape: Shape, names: string): Fields {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, shape]));
}

const strings = (names: string): Fields => all("string", names);
const numbers = (names: string): Fields => all("number", names);
const flags = (names: string): Fields => all("boolean", names);
const blocks = (names: string): Fields => all({ map: "any" }, names);
const lists = (names: string): Fields => all({ list: "any" }, names);

const PUBLISHED = JSON.parse(readFileSync(join(import.meta.dirname, "settings.json"), "utf8")) as Record<
  string,
  RecordShape
>;

const published = (name: string): Fields => ({ ...PUBLISHED[name]?.fields, ...UNPUBLISHED[name] });
const SERVER = { ...strings("endpoint"), ...blocks("tls auth") };

export const SHARED_RECORDS: Record<string, RecordShape> = {
  ...Object.fromEntries(
    Object.keys(PUBLISHED)
      .filter((name) => !/(Receiver|Processor|Exporter|Extension)$/.test(name))
      .map((name) => [name, { fields: published(name) }]),
  ),
  ...TELEMETRY_RECORDS,
};

function closed(kind: Kind, type: string, fields: Fields, required?: string[]): Component {
  return { kind, type, fields, required };
}

function open(kind: Kind, type: string, fields: Fields, required?: string[]): Component {
  return { ...closed(kind, type, fields, required), rest: "any" };
}

export const COMPONENTS: Record<string, Component> = {
  OtlpReceiver: closed("receiver", "otlp", published("OtlpReceiver"), ["protocols"]),
  FileLogReceiver: open(
    "receiver",
    "filelog",
    { ...lists("include exclude operators"), ...strings("start_at") },
    ["include"],
  ),
  HostMetricsReceiver: open("receiver", "hostmetrics", {
    collection_interval: DURATION,
    root_path: "string",
    ...blocks("scrapers"),
  }),
  JaegerReceiver: open("receiver", "jaeger", blocks("protocols")),
  PrometheusReceiver: open("receiver", "prometheus", blocks("config target_allocator")),
  ZipkinReceiver: open("receiver", "zipkin", SERVER),

  BatchProcessor: closed("processor", "batch", published("BatchProcessor")),
  MemoryLimiterProcessor: closed("processor", "memory_limiter", published("MemoryLimiterProcessor"), [
    "check_interval",
  ]),
  AttributesProcessor: closed(
    "processor",
    "attributes",
    { ...lists("actions"), ...blocks("include exclude") },
    ["actions"],
  ),
  ResourceProcessor: closed("processor", "resource", lists("attributes"), ["attributes"]),
  FilterProcessor: open("processor", "filter", {
    ...strings("error_mode"),
    ...blocks("traces metrics logs"),
  }),
  K8sAttributesProcessor: open("processor", "k8sattributes", {
    ...strings("auth_type"),
    ...blocks("extract filter"),
  }),
  ProbabilisticSamplerProcessor: open(
    "processor",
    "probabilistic_sampler",
    numbers("sampling_percentage hash_seed"),
  ),
  ResourceDetectionProcessor: open("processor", "resourcedetection", {
    ...lists("detectors"),
    ...flags("override"),
  }),
  TailSamplingProcessor: open("processor", "tail_sampling", {
    decision_wait: DURATION,
    ...lists("policies"),
  }),
  TransformProcessor: open(
    "processor",
    "transform",
    lists("trace_statements metric_statements log_statements"),
  ),

  OtlpExporter: closed("exporter", "otlp", published("OtlpExporter"), ["endpoint"]),
  OtlpHttpExporter: closed("exporter", "otlphttp", published("OtlpHttpExporter")),
  DebugExporter: closed("exporter", "debug", published("DebugExporter")),
  FileExporter: open("exporter", "file", strings("path format"), ["path"]),
  PrometheusExporter: open("exporter", "prometheus", { ...SERVER, ...strings("namespace") }, ["endpoint"]),
  PrometheusRemoteWriteExporter: open("exporter", "prometheusremotewrite", {
    ...SERVER,
    ...blocks("retry_on_failure"),
  }),

  ForwardConnector: closed("connector", "forward", {}),
  CountConnector: open("connector", "count", blocks("spans spanevents metrics datapoints logs")),
  SpanMetricsConnector: open("connector", "spanmetrics", { ...blocks("histogram"), ...lists("dimensions") }),

  HealthCheckExtension: open("extension", "health_check", { ...SERVER, ...strings("path") }),
  PprofExtension: open("extension", "pprof", strings("endpoint")),
  ZPagesExtension: closed("extension", "zpages", published("ZPagesExtension")),
};
