/** A script asks by a file, and waits for another. That needs no socket, and works from any shell. */
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "chant-host/plugin";

const POLL_MS = 20;

export interface Push {
  /** Where git runs, which may be another clone or a submodule. */
  readonly dir: string;
  /** Null where only the objects are known, as when git packs them. */
  readonly url: string | null;
  /** What each ref will be. Where the ref is not known, the id stands for it. */
  readonly tips: readonly { readonly ref: string; readonly id: string }[];
  /** Ids that the destination has. */
  readonly theirs: readonly string[];
}

function parsePush(request: string): Push {
  const [dir = "", url = "", text = ""] = request.split("\0");
  // Zeros stand for a ref that is new, or is being deleted.
  const lines = text.split("\n").filter((line) => !/^\^?0*( |$)/.test(line));
  const tips = lines
    .filter((line) => !line.startsWith("^"))
    .map((line) => {
      const [id = "", ref = id] = line.split(" ");
      return { ref, id };
    });
  const theirs = lines.filter((line) => line.startsWith("^")).map((line) => line.slice(1));
  return { dir, url: url || null, tips, theirs };
}

/** Answers each push until `signal` aborts. `admit` throws to stop one. Gives what it threw. */
export async function answerPushes(
  dir: string,
  admit: (push: Push) => Promise<void>,
  signal: AbortSignal,
): Promise<unknown[]> {
  const refusals: unknown[] = [];
  while (!signal.aborted) {
    for (const name of existsSync(dir) ? readdirSync(dir) : []) {
      const [request, draft] = [join(dir, name, "request"), join(dir, name, "draft")];
      if (!existsSync(request)) continue;
      const push = parsePush(readFileSync(request, "utf8"));
      rmSync(request);
      try {
        await admit(push);
        writeFileSync(draft, "");
      } catch (error) {
        refusals.push(error);
        writeFileSync(draft, `chant stopped this push: ${messageOf(error)}\n`);
      }
      renameSync(draft, join(dir, name, "verdict"));
    }
    await delay(POLL_MS);
  }
  return refusals;
}
