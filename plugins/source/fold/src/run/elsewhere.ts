/** A copy's paths are mapped back, but not a hash or a part of one. A run at another path shows those. */
import { ChantError } from "chant-host/plugin";
import type { ProcessResult } from "chant-host/plugin";
import { answerIn } from "./answers.ts";
import { canReadFiles } from "./placing.ts";
import type { Job } from "./protocol.ts";
import type { RevisionCopy } from "./revision-copy.ts";

/** The ways to a path that need no import. */
const TELLS_PLACE = /import\.meta|\b(?:cwd|stack)\b/;

function valuesIn(result: ProcessResult, copy: RevisionCopy): string | null {
  const answer = answerIn(result);
  return answer && "wire" in answer ? copy.restorePaths(JSON.stringify(answer.wire)) : null;
}

/** Fails if what a job gives depends on where the copy lies. */
export async function requireSameElsewhere(
  job: Job,
  copy: RevisionCopy,
  first: ProcessResult,
  run: () => Promise<ProcessResult>,
): Promise<void> {
  if (!canReadFiles(job) && !job.files.some(([, { code }]) => TELLS_PLACE.test(code))) return;
  const here = valuesIn(first, copy);
  const rerun = async (): Promise<string | null> => valuesIn(await run(), copy);
  if (here === null || (await copy.elsewhere(rerun)) === here) return;
  // Sources that go by the clock or by chance differ in each build too.
  if ((await rerun()) !== here) return;
  throw new ChantError(
    "output-depends-on-path",
    "what the sources give depends on the checkout's absolute path",
    {
      location: { file: job.entries[0] ?? "", line: 1, column: 1 },
      remedy: "Make each path relative to the project before you hash, encode or cut it.",
    },
  );
}
