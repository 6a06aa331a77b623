import { ChantError } from "chant-host/plugin";

export function shallowError(spec: string): ChantError {
  return new ChantError("revision-unknown", `this shallow clone lacks part of the history of ${spec}`, {
    remedy: "Run `git fetch --unshallow`, or check out with fetch-depth: 0.",
  });
}
