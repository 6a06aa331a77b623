import { definePlugin, writersService } from "chant-host/plugin";
import { createWriter } from "./writer.ts";

export default definePlugin((register, plugin) => {
  register.provide(writersService, () => (owner) => createWriter(plugin, owner));
});
