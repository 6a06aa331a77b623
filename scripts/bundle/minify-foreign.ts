import type { OutputChunk, Plugin } from "rolldown";
import { minifySync } from "rolldown/utils";

const FOREIGN = /node_modules|generated-precompiled/;
const MOSTLY = 0.8;

function isMostlyForeign({ modules }: OutputChunk): boolean {
  let [foreign, all] = [0, 0];
  for (const [id, { renderedLength }] of Object.entries(modules)) {
    all += renderedLength;
    if (FOREIGN.test(id)) foreign += renderedLength;
  }
  return foreign > MOSTLY * all;
}

/** Minifies the files that hold mostly libraries and validators. Our own code stays readable in a stack trace. */
export const minifyForeign: Plugin = {
  name: "minify-foreign",
  generateBundle(_options, files) {
    for (const file of Object.values(files)) {
      if (file.type === "chunk" && isMostlyForeign(file))
        file.code = minifySync(file.fileName, file.code, { module: true }).code;
    }
  },
};
