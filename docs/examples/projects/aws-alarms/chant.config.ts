import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["aws"] } satisfies ChantConfig;
