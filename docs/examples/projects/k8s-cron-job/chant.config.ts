import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["k8s"] } satisfies ChantConfig;
