import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { ChantError } from "chant-host/plugin";
import { lock } from "proper-lockfile";
import { writeFailed } from "./errors.ts";

/** A holder refreshes its lock, so one that is this old was left by a killed process. */
const STALE_MS = 10_000;

const WAIT = { forever: true, maxRetryTime: 60_000, minTimeout: 10, maxTimeout: 200, randomize: true };

export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    // A lock that was taken over as stale is no longer ours to release.
    await release().catch(() => undefined);
  }
}

async function acquire(path: string): Promise<() => Promise<void>> {
  const options = { realpath: false, stale: STALE_MS, onCompromised: (): void => undefined };
  try {
    mkdirSync(dirname(path), { recursive: true });
    // The first try has no retries, so that a read-only directory fails at once.
    return await lock(path, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
      return lock(path, { ...options, retries: WAIT });
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw writeFailed(path, error);
    throw new ChantError("write-lock-timeout", `another process has been writing ${path} for over a minute`, {
      remedy: "Wait for it to finish, and try again.",
    });
  }
}
