import { Exporter, FileLogReceiver, Pipeline, ResourceProcessor } from "@intentius/chant-lexicon-otel";

export const files = new FileLogReceiver({ include: ["/var/log/app/*.log"], start_at: "end" });

export const origin = new ResourceProcessor({
  attributes: [{ key: "service.name", value: "app", action: "upsert" }],
});

// A component with no class of its own is named by its type.
export const kafka = new Exporter({ type: "kafka", brokers: ["kafka:9092"] });

export const logs = new Pipeline({
  signal: "logs",
  name: "files",
  receivers: [files],
  processors: [origin],
  exporters: [kafka],
});
