import { definePlugin, processesService } from "chant-host/plugin";
import { createProcesses } from "./run.ts";

export default definePlugin((register, { cwd, env }) => {
  register.provide(processesService, () => createProcesses(cwd, env));
});
