import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { load } from "js-yaml";
import { sourcesOf } from "../../../../test/support/builds.ts";
import { ROOT } from "../../../../test/support/project.ts";

const { build, problems } = sourcesOf(
  "otel",
  `BatchProcessor, DebugExporter, Exporter, Extension, ForwardConnector, MemoryLimiterProcessor, OtlpExporter,
   OtlpHttpExporter, OtlpReceiver, Pipeline, SpanMetricsConnector, Telemetry`,
);
const RECEIVER = "export const otlp = new OtlpReceiver({ protocols: { grpc: null } });\n";

test("components that are used are included, and stand for their ids", async () => {
  const { output } = await build(`${RECEIVER}
    const login = new Extension({ type: "basicauth", name: "client" });
    const backend = new OtlpExporter({ name: "backend", endpoint: "b:4317", auth: { authenticator: login } });
    export const traces = new Pipeline({ signal: "traces", name: "all", receivers: ["otlp"], exporters: [backend] });`);
  expect(load(output)).toEqual({
    receivers: { otlp: { protocols: { grpc: null } } },
    exporters: { "otlp/backend": { endpoint: "b:4317", auth: { authenticator: "basicauth/client" } } },
    extensions: { "basicauth/client": {} },
    service: {
      extensions: ["basicauth/client"],
      pipelines: { "traces/all": { receivers: ["otlp"], exporters: ["otlp/backend"] } },
    },
  });
});

test("the graph gets the collector's topology", async () => {
  const project = createTestWorkspace({
    declaration: null,
    copy: { ".": join(ROOT, "docs/examples/projects/otel-gateway") },
  });
  const { collector } = (await project.host.run("graph", { format: "ir" })).data.meta;
  expect(collector.components).toContainEqual(
    expect.objectContaining({
      id: "otlp",
      endpoints: ["0.0.0.0:4317", "localhost:4318"],
      protocols: ["grpc", "http/protobuf", "http/json"],
      pipelines: ["logs", "metrics", "traces"],
    }),
  );
  expect(collector.exporters).toContainEqual({
    id: "otlp/tempo",
    type: "otlp",
    endpoints: ["tempo:4317"],
    pipelines: ["traces"],
    signals: ["traces"],
  });
  expect(collector.edges).toEqual([
    { connector: "spanmetrics", from: "traces", fromSignal: "traces", to: "metrics", toSignal: "metrics" },
  ]);
});

test.each([
  ["export const b = new BatchProcessor({ timeuot: '1s' });", "property-unknown 2:39 b.timeuot"],
  ["export const e = new OtlpExporter({});", 'the required property "endpoint" is missing'],
  [
    "export const a = new DebugExporter();\nexport const b = new DebugExporter();",
    'exporter id "debug" is also that of "a"',
  ],
  [
    `${RECEIVER}export const p = new Pipeline({ signal: "logs", receivers: [otlp], exporters: [otlp] });`,
    'p.exporters[0]: there is no exporter or connector "otlp"',
  ],
  [
    `${RECEIVER}export const p = new Pipeline({ signal: "logs", receivers: [otlp], exporters: [] });`,
    "p.exporters: this list is empty",
  ],
])("%s", async (source, expected) => {
  expect(await problems(source, { lint: { rules: { "collector-invalid": "off" } } })).toEqual([
    expect.stringContaining(expected),
  ]);
});

const traces = (parts) =>
  `${RECEIVER}export const p = new Pipeline({ signal: "traces", receivers: [otlp], exporters: [new DebugExporter()], ...{ ${parts} } });`;
const exporter = (settings) => traces(`exporters: [new OtlpExporter({ endpoint: "a:1", ${settings} })]`);
const limiter = (settings) =>
  traces(`processors: [new MemoryLimiterProcessor({ check_interval: "1s", ${settings} })]`);

test.each([
  [RECEIVER, "the collector has no pipeline"],
  [traces("exporters: [new SpanMetricsConnector()]"), 'no pipeline can receive from "spanmetrics"'],
  [traces("receivers: [new ForwardConnector()]"), 'no pipeline can export to "forward"'],
  [
    `const f = new ForwardConnector();${traces("receivers: [otlp, f], exporters: [f]")}`,
    "traces -> traces is a cycle",
  ],
  [
    `const b = new BatchProcessor();${traces("processors: [b, b]")}`,
    'processors[1]: "batch" is listed twice',
  ],
  [traces('exporters: [new Exporter({ type: "prometheus_remote_write" })]'), "carries only metrics"],
  [traces('exporters: [new DebugExporter({ name: "my log" })]'), "can't hold a space"],
  [traces("exporters: [new OtlpHttpExporter()]"), "it has no endpoint"],
  [traces('receivers: [new OtlpReceiver({ name: "b", protocols: {} })]'), "it has no protocol"],
  [
    traces("processors: [new BatchProcessor({ send_batch_max_size: 100 })]"),
    "below send_batch_size, which is 8192",
  ],
  [traces('processors: [new BatchProcessor({ timeout: "5 seconds" })]'), "a duration such as 5s"],
  [
    traces('exporters: [new OtlpExporter({ endpoint: "a:1", tls: { insecur: true } })]'),
    "tls.insecur: there is no such property",
  ],
  [
    traces('exporters: [new OtlpExporter({ endpoint: "https://a" })]'),
    "endpoint: this doesn't end in a port",
  ],
  [exporter("tls: { min_version: 1.2 }"), "tls.min_version"],
  [exporter('tls: { cert_file: "a" }'), "a certificate and a key go together"],
  [exporter("headers: { tenant: 1 }"), "must be a string"],
  [exporter('compression: "brotli"'), '"brotli" is not allowed'],
  [exporter("sending_queue: { queue_size: 0 }"), "queue_size: this must be above 0"],
  [exporter('retry_on_failure: { max_elapsed_time: "10s" }'), "below max_interval, which is 30s"],
  [exporter('auth: { authenticator: "oidc" }'), 'needs the extension "oidc"'],
  [
    `${traces("")} export const t = new Telemetry({ metrics: { address: ":8888" } });`,
    "address: there is no such",
  ],
  [limiter(""), "it has no limit"],
  [limiter("limit_mib: 100, spike_limit_mib: 100"), "spike_limit_mib is not below limit_mib"],
])("the collector would not start on %s", async (source, expected) => {
  expect(await problems(source)).toEqual([expect.stringContaining(expected)]);
});

test("it has telemetry of its own, and a setting may come from a variable", async () => {
  const { output } =
    await build(`${limiter('limit_mib: "\\${env:LIMIT}", max_gc_interval_when_soft_limited: "1m"')}
    export const own = new Telemetry({ logs: { level: "debug" } });`);
  expect(load(output).service.telemetry).toEqual({ logs: { level: "debug" } });
});
