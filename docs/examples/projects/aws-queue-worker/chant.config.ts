import type { ChantConfig } from "@intentius/chant";

export default { lexicons: ["aws"], ownership: { stack: "orders" } } satisfies ChantConfig;
