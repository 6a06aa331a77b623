import { ChantError } from "chant-host/plugin";
import { entriesAt } from "../safety/files.ts";

const MAX_GIB = 4;

/** How much of the ignored trees is copied only to keep them safe. */
export class Allowance {
  readonly #counted = new Set<string>();
  #bytesLeft = MAX_GIB * 1024 ** 3;

  /** Fails before a tree is copied that is too much. */
  spendOn(tree: string): void {
    if (this.#counted.has(tree)) return;
    this.#counted.add(tree);
    for (const { stats } of entriesAt(tree)) {
      if (stats.isFile()) this.#bytesLeft -= stats.size;
      if (this.#bytesLeft >= 0) continue;
      throw new ChantError(
        "generated-copy-failed",
        `with ${tree}, the ignored files to copy pass ${MAX_GIB} GiB`,
        {
          remedy:
            "Install bubblewrap, or name the large trees that no generator uses in the generated plugin's option leaveOut.",
        },
      );
    }
  }
}
