/** The config has run once for its settings. It runs here again, since globals and modules don't cross processes. */
import type { Linker } from "./linker.ts";
import type { Job } from "./protocol.ts";

function discard(...args: unknown[]): boolean {
  const done = args.at(-1);
  if (typeof done === "function") process.nextTick(done);
  return true;
}

/** The user has seen what it prints. */
async function quietly(work: () => Promise<unknown>): Promise<void> {
  const streams = [process.stdout, process.stderr];
  for (const stream of streams) stream.write = discard;
  try {
    await work();
  } finally {
    for (const stream of streams) Reflect.deleteProperty(stream, "write");
  }
}

export async function runPrelude(
  linker: Linker,
  { file, assigned }: NonNullable<Job["prelude"]>,
): Promise<void> {
  // The build has settled that one, and `--env` wins.
  const { CHANT_ENV = null } = process.env;
  await quietly(() => linker.run(file));
  // The parameters have the first run's values, which a clock may have changed since.
  for (const [name, value] of Object.entries({ ...assigned, CHANT_ENV })) {
    if (value === null) Reflect.deleteProperty(process.env, name);
    else process.env[name] = value;
  }
}
