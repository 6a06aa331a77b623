import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["otel"] } satisfies ChantConfig;
