import { pagePoint } from "chant-host/contracts/colony";
import { drawingsService } from "chant-host/contracts/graph";
import { definePlugin, inject, optional } from "chant-host/plugin";
import { answer } from "./routes.ts";

export default definePlugin((register) => {
  register.contribute(pagePoint, "ui", inject({ drawings: optional(drawingsService) }, answer));
});
