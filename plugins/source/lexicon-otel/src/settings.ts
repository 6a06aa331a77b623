/** The rules of the collector's `Validate` methods that join several settings. Shapes have those about one. */
import { Cursor, entryOf } from "chant-host/lexicon-kit";
import type { JsonObject } from "chant-host/plugin";
import type { Kind } from "./tables.ts";

type Fault = readonly [at: Cursor, message: string, remedy: string];
type Rule = (settings: Cursor) => Iterable<Fault>;

const SECONDS: Readonly<Record<string, number>> = {
  ns: 1e-9,
  us: 1e-6,
  µs: 1e-6,
  ms: 1e-3,
  s: 1,
  m: 60,
  h: 3600,
};
const DEFAULT_BATCH_SIZE = 8192;

/** A bare number counts nanoseconds. What a variable fills in is NaN, which fails no comparison's rule. */
function secondsOf({ value }: Cursor, fallback: number): number {
  if (typeof value !== "string") return value == null ? fallback : Number(value) / 1e9;
  if (value.includes("${")) return NaN;
  const parts = [...value.matchAll(/([\d.]+)([a-zµ]+)/g)];
  return parts.reduce(
    (sum, [, count, unit = ""]) => sum + Number(count) * (entryOf(SECONDS, unit) ?? NaN),
    0,
  );
}

function numberOf({ value }: Cursor, fallback = 0): number {
  return Number(value ?? fallback);
}

function* tls(settings: Cursor): Iterable<Fault> {
  const at = settings.at("tls");
  const given = (part: string): string[] => [`${part}_file`, `${part}_pem`].filter((key) => at.at(key).value);
  for (const keys of ["ca", "cert", "key"].map(given))
    if (keys.length > 1) yield [at, `it has both ${keys.join(" and ")}`, "Keep one."];
  const [hasCertificate, hasKey] = [given("cert").length > 0, given("key").length > 0];
  if (hasCertificate !== hasKey)
    yield [at, "a certificate and a key go together", "Set cert_file and key_file."];
  if (Number(at.at("max_version").value || NaN) < Number(at.at("min_version").value || "1.2"))
    yield [at, "max_version is below min_version", "Raise it, or lower the other."];
}

function* retries(settings: Cursor): Iterable<Fault> {
  const at = settings.at("retry_on_failure");
  const limit = secondsOf(at.at("max_elapsed_time"), 300);
  if (at.at("enabled").value === false || limit === 0) return;
  for (const [key, usual] of Object.entries({ initial_interval: 5, max_interval: 30 })) {
    const interval = secondsOf(at.at(key), usual);
    if (limit < interval)
      yield [at, `max_elapsed_time is below ${key}, which is ${interval}s`, "Raise it, or lower the other."];
  }
}

function* queue(settings: Cursor): Iterable<Fault> {
  const at = settings.at("sending_queue");
  if (at.at("enabled").value === false) return;
  for (const count of [at.at("queue_size"), at.at("num_consumers")])
    if (count.value === 0)
      yield [count, "this must be above 0", "To do without a queue, set enabled: false."];
  if (at.at("storage").value && at.at("wait_for_result").value === true)
    yield [at, "a queue with storage can't wait for results", "Remove wait_for_result."];
  const batch = at.at("batch");
  const most = numberOf(batch.at("max_size"));
  if (most > 0 && most < numberOf(batch.at("min_size"), DEFAULT_BATCH_SIZE))
    yield [batch, "max_size is below min_size", "Raise it, or lower the other."];
}

function* otlpReceiver(settings: Cursor): Iterable<Fault> {
  const protocols = settings.at("protocols");
  if (
    protocols.value !== undefined &&
    typeof protocols.value !== "string" &&
    protocols.members().length === 0
  )
    yield [settings, "it has no protocol", "Add grpc: {} or http: {} under protocols."];
  for (const protocol of protocols.members()) yield* tls(protocol);
}

function* grpcEndpoint(settings: Cursor): Iterable<Fault> {
  const endpoint = settings.at("endpoint");
  if (typeof endpoint.value === "string" && !/:\d+$|^unix:\/\/.|\$\{/.test(endpoint.value))
    yield [endpoint, "this doesn't end in a port", "Write it as host:4317."];
}

function* httpEndpoint(settings: Cursor): Iterable<Fault> {
  if (!settings.members().some(({ key, value }) => String(key).endsWith("endpoint") && value))
    yield [settings, "it has no endpoint", "Set endpoint."];
}

function* debugOutput(settings: Cursor): Iterable<Fault> {
  const paths = settings.at("output_paths");
  if (paths.value && (settings.at("use_internal_logger").value ?? true) === true)
    yield [paths, "the collector's own logger takes no paths", "Set use_internal_logger: false."];
}

function* memoryLimits(settings: Cursor): Iterable<Fault> {
  const units = ["mib", "percentage"];
  if (!units.some((unit) => settings.at(`limit_${unit}`).value))
    yield [settings, "it has no limit", "Set limit_mib or limit_percentage."];
  for (const unit of units) {
    const limit = numberOf(settings.at(`limit_${unit}`));
    if (limit > 0 && numberOf(settings.at(`spike_limit_${unit}`)) >= limit)
      yield [settings, `spike_limit_${unit} is not below limit_${unit}`, "Lower it."];
  }
  const interval = settings.at("check_interval");
  if (secondsOf(interval, NaN) === 0) yield [interval, "this must be above 0", "Try 1s."];
  const least = (limit: string, usual: number): number =>
    secondsOf(settings.at(`min_gc_interval_when_${limit}_limited`), usual);
  if (least("soft", 10) < least("hard", 0))
    yield [
      settings,
      "its hard limit would collect garbage less often than its soft one",
      "Lower min_gc_interval_when_hard_limited.",
    ];
}

function* batchSizes(settings: Cursor): Iterable<Fault> {
  const size = numberOf(settings.at("send_batch_size"), DEFAULT_BATCH_SIZE);
  const most = numberOf(settings.at("send_batch_max_size"));
  if (most > 0 && most < size)
    yield [
      settings,
      `send_batch_max_size is below send_batch_size, which is ${size}`,
      "Raise it, or lower the other.",
    ];
  const keys = settings.at("metadata_keys");
  if (new Set(keys.items().map(({ text }) => text.toLowerCase())).size < keys.items().length)
    yield [keys, "a key is listed twice, whatever its case", "List it once."];
}

const SENDING = [tls, retries, queue];

/** By kind and type. A type is without its underscores, as both of its spellings then agree. */
const RULES: Readonly<Record<string, readonly Rule[]>> = {
  "receiver otlp": [otlpReceiver],
  "exporter otlp": [grpcEndpoint, ...SENDING],
  "exporter otlpgrpc": [grpcEndpoint, ...SENDING],
  "exporter otlphttp": [httpEndpoint, ...SENDING],
  "exporter debug": [debugOutput],
  "processor memorylimiter": [memoryLimits],
  "processor batch": [batchSizes],
};

export function settingsFaults(kind: Kind, type: string, given: JsonObject): Fault[] {
  const rules = entryOf(RULES, `${kind} ${type.replaceAll("_", "")}`) ?? [];
  return rules.flatMap((rule) => [...rule(new Cursor(given))]);
}

/** The places where settings name an extension. The collector looks for it only as it starts. */
export function extensionsNamed(given: JsonObject): Cursor[] {
  const settings = new Cursor(given);
  return [settings, ...settings.at("protocols").members()]
    .flatMap((part) => [part.at("auth").at("authenticator"), part.at("sending_queue").at("storage")])
    .filter(({ value }) => typeof value === "string" && value !== "" && !value.includes("${"));
}
