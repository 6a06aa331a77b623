import { workflowsService } from "chant-host/contracts/lexicon-github";
import { inject } from "chant-host/plugin";
import type { FoldSession } from "chant-host/plugin";

/** Offers github's very module, so that the two lexicons' values are the same and may be mixed. */
export default inject(
  { github: workflowsService },
  async ({ github }, { wanted, addModule }: FoldSession) => {
    if (wanted !== null) addModule(wanted, await github.module());
  },
);
