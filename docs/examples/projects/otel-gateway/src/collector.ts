import {
  BatchProcessor,
  HealthCheckExtension,
  MemoryLimiterProcessor,
  OtlpExporter,
  OtlpHttpExporter,
  OtlpReceiver,
  Pipeline,
  PrometheusExporter,
  SpanMetricsConnector,
} from "@intentius/chant-lexicon-otel";

export const health = new HealthCheckExtension({ endpoint: "0.0.0.0:13133" });

const otlp = new OtlpReceiver({ protocols: { grpc: { endpoint: "0.0.0.0:4317" }, http: {} } });
const spanMetrics = new SpanMetricsConnector({});
const processors = [
  new MemoryLimiterProcessor({ check_interval: "1s", limit_percentage: 80 }),
  new BatchProcessor({}),
];

export const traces = new Pipeline({
  signal: "traces",
  receivers: [otlp],
  processors,
  exporters: [new OtlpExporter({ name: "tempo", endpoint: "tempo:4317" }), spanMetrics],
});

export const metrics = new Pipeline({
  signal: "metrics",
  receivers: [otlp, spanMetrics],
  processors,
  exporters: [new PrometheusExporter({ endpoint: "0.0.0.0:8889" })],
});

export const logs = new Pipeline({
  signal: "logs",
  receivers: [otlp],
  processors,
  exporters: [
    new OtlpHttpExporter({
      endpoint: "https://logs.example.com",
      headers: { authorization: "Bearer ${env:LOGS_TOKEN}" },
    }),
  ],
});
