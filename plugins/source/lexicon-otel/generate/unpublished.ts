/** What the collector's code has, and its published schemas lack. */
import type { RecordShape, Shape } from "chant-host/lexicon-kit";

type Fields = RecordShape["fields"];

export const DURATION: Shape = {
  oneOf: [
    {
      scalar: "string",
      pattern: /^\+?(0|([\d.]+(ns|us|µs|ms|s|m|h))+)$/.source,
      meaning: "a duration such as 5s or 1m30s",
    },
    { scalar: "number", min: 0 },
  ],
};

const oneOfWords = (words: string): Shape => ({ choices: words.split(" ") });
const optional = (words: string): Shape => ({ choices: [...words.split(" "), ""] });
const upTo = (max?: number): Shape => ({ scalar: "number", min: 0, max });

/** The collector reads a level in any case. */
function level(words: string): Shape {
  const spellings = (word: string): string[] => [
    word,
    word.toUpperCase(),
    word.replace(/^./, (first) => first.toUpperCase()),
  ];
  return { choices: words.split(" ").flatMap(spellings) };
}

const COUNT = upTo();
const DETAIL = level("none basic normal detailed");
const TLS_VERSION: Shape = {
  scalar: "string",
  pattern: /^(1\.[0-3])?$/.source,
  meaning: "1.0, 1.1, 1.2 or 1.3",
};
const TLS = {
  include_insecure_cipher_suites: "boolean",
  min_version: TLS_VERSION,
  max_version: TLS_VERSION,
} as const;
const LISTENER = {
  transport: optional("tcp tcp4 tcp6 udp udp4 udp6 ip ip4 ip6 unix unixgram unixpacket npipe"),
  dialer: { record: "NetDialerConfig" },
} as const;
const CLIENT = {
  compression: optional("gzip zlib deflate snappy x-snappy-framed zstd lz4 none"),
  headers: { oneOf: [{ map: { oneOf: ["string", "null"] } }, { list: { map: "string" } }, "null"] },
  timeout: DURATION,
} as const;

export const UNPUBLISHED: Partial<Record<string, Fields>> = {
  BatchProcessor: {
    send_batch_size: COUNT,
    send_batch_max_size: COUNT,
    metadata_cardinality_limit: COUNT,
    timeout: DURATION,
  },
  DebugExporter: { verbosity: level("basic normal detailed") },
  GrpcServerConfig: {
    ...LISTENER,
    max_recv_msg_size_mib: COUNT,
    read_buffer_size: COUNT,
    write_buffer_size: COUNT,
  },
  MemoryLimiterProcessor: {
    limit_mib: COUNT,
    spike_limit_mib: COUNT,
    limit_percentage: upTo(100),
    spike_limit_percentage: upTo(100),
  },
  OtlpExporter: CLIENT,
  OtlpHttpExporter: { ...CLIENT, encoding: oneOfWords("proto json") },
  OtlpreceiverHttpConfig: LISTENER,
  QueuebatchBatchConfig: { sizer: oneOfWords("items bytes"), min_size: COUNT, max_size: COUNT },
  QueuebatchConfig: { sizer: oneOfWords("requests items bytes"), queue_size: COUNT, num_consumers: COUNT },
  RetryBackOffConfig: { multiplier: upTo(), randomization_factor: upTo(1) },
  TlsClientConfig: TLS,
  TlsServerConfig: TLS,
  ZPagesExtension: LISTENER,
};

const ANY_LIST = { list: "any" } as const;
const TEXTS = { list: "string" } as const;

/** `service.telemetry`. */
export const TELEMETRY_RECORDS: Record<string, RecordShape> = {
  TelemetryProps: {
    fields: {
      logs: { record: "TelemetryLogs" },
      metrics: { record: "TelemetryMetrics" },
      traces: { record: "TelemetryTraces" },
      resource: { map: "any" },
    },
  },
  TelemetryLogs: {
    fields: {
      level: level("debug info warn warning error dpanic panic fatal"),
      encoding: "string",
      development: "boolean",
      disable_caller: "boolean",
      disable_stacktrace: "boolean",
      disable_zap_resource: "boolean",
      sampling: { map: "any" },
      initial_fields: { map: "any" },
      output_paths: TEXTS,
      error_output_paths: TEXTS,
      processors: ANY_LIST,
    },
  },
  TelemetryMetrics: { fields: { level: DETAIL, readers: ANY_LIST, views: ANY_LIST } },
  TelemetryTraces: {
    fields: {
      level: DETAIL,
      propagators: TEXTS,
      processors: ANY_LIST,
      limits: { map: "any" },
      sampler: { map: "any" },
    },
  },
};
