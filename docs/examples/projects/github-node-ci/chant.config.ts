import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["github"] } satisfies ChantConfig;
