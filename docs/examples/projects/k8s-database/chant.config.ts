import type { ChantConfig } from "@intentius/chant";

export default {
  lexicons: ["k8s"],
  buildParams: { gigabytes: { type: "number", default: 20 } },
} satisfies ChantConfig;
