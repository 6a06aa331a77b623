import type { ChantConfig } from "@intentius/chant";

export default {
  lexicons: ["aws"],
  buildParams: {
    tier: {
      type: "string",
      enum: ["dev", "prod"],
      default: "dev",
      description: "Production keeps its data.",
    },
  },
} satisfies ChantConfig;
