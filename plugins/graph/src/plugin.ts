import { ChantError, definePlugin } from "chant-host/plugin";
import { graphCommand } from "../contract.ts";

export default definePlugin((register) => {
  register.command(graphCommand, () => {
    throw new ChantError("usage-invalid", "this build has the graph's contract, and can't compose one yet");
  });
});
