import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["k8s"], ownership: { stack: "shop", env: "prod" } } satisfies ChantConfig;
