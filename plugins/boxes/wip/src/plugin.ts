import { leaseReleasedEvent } from "chant-host/contracts/work";
import { definePlugin } from "chant-host/plugin";
import pushOnRelease from "./replication/on-release.ts";

export default definePlugin((register) => {
  register.on(leaseReleasedEvent, pushOnRelease);
});
