import { OtlpExporter, OtlpReceiver, Pipeline } from "@intentius/chant-lexicon-otel";

export const receiver = new OtlpReceiver({ protocols: { grpc: {} } });
export const backend = new OtlpExporter({ endpoint: "traces.example.com:4317" });
export const traces = new Pipeline({ signal: "traces", receivers: [receiver], exporters: [backend] });
