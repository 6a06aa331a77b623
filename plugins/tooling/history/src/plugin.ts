import { definePlugin } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import { historyService } from "../contract.ts";
import type { GitHistory } from "../contract.ts";
import { ancestryReaders } from "./ancestry.ts";
import { changeReaders } from "./changes.ts";

function historyOf(repository: Repository): GitHistory {
  return { ...repository, ...changeReaders(repository), ...ancestryReaders(repository) };
}

export default definePlugin((register) => {
  register.provide(historyService, () => ({ of: oncePer(historyOf) }));
});
