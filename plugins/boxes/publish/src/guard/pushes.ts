/** The pre-push hook asks by a file, and waits for another. That needs no socket, and works from any shell. */
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "chant-host/plugin";

const POLL_MS = 20;

export interface Push {
  /** Where git runs, which may be another clone or a submodule. */
  readonly dir: string;
  /** What each ref will be, and what the remote has there. An id is null where there is no ref. */
  readonly updates: readonly {
    readonly ref: string;
    readonly id: string | null;
    readonly had: string | null;
  }[];
}

/** Git gives the hook a line for each ref: its name and id here, which may hold spaces, then those on the remote. */
function parsePush(request: string): Push {
  const [dir = "", lines = ""] = request.split("\0");
  const orNull = (id: string): string | null => (/^0+$/.test(id) ? null : id);
  const updates = lines
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [id = "", ref = "", had = ""] = line.split(" ").slice(-3);
      return { ref, id: orNull(id), had: orNull(had) };
    });
  return { dir, updates };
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
