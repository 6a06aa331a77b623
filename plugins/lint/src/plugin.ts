import { definePlugin } from "chant-host/plugin";
import { lint } from "./command.ts";

export default definePlugin((register) => {
  register.command("lint", lint);
});
