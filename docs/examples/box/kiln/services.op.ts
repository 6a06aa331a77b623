import {
  spriteApplyServices,
  spriteServiceRestart,
  spriteServicesObserve,
} from "@intentius/chant-lexicon-fly";
import { ConvergeOp, eq, Op, phase, run, when } from "@intentius/chant/op";

export const up = Op({
  name: "up",
  phases: [phase("Apply", [spriteApplyServices({ box: true, start: true })])],
});

export const revive = Op({
  name: "revive",
  phases: [phase("Restart", [spriteServiceRestart({ box: true })])],
});

export const { op: watch } = ConvergeOp({
  name: "watch",
  env: "box",
  observe: spriteServicesObserve({ box: true }),
  rules: [
    when(eq("status", "drifted"), run("revive"), { id: "down", why: "a declared service should be up" }),
  ],
});
