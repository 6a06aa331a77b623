/** What Op files import from `@intentius/chant-lexicon-fly`. */
import { opStep } from "@chant-host/lib/op-step";
import type { Props, SourceModule } from "chant-host/contracts/fold";

export default function flyModule(): SourceModule {
  const exports = {
    spriteApplyServices: (options: Props) => opStep("spriteApplyServices", options),
    spriteServicesObserve: (options: Props) => opStep("spriteServicesObserve", options),
    spriteServiceRestart: (options: Props) => opStep("spriteServiceRestart", options),
  };
  return { exports, calls: Object.keys(exports) };
}
