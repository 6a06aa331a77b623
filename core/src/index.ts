/** The library, published as `chant-host`. */
export { ChantError, isChantError } from "chant-host/plugin";
export { createHost } from "./host.ts";
export type { Host, HostOptions } from "./host.ts";
