type StreamName = "stdout" | "stderr";
type Write = (chunk: string | Uint8Array, done?: () => void) => boolean;

const writers = new Map<StreamName, Write>();

/** The stream's own `write`, taken before any plugin can replace it. Opening a stream has a cost, so it waits until used. */
export function writerOf(name: StreamName): Write {
  let write = writers.get(name);
  if (!write) {
    // A reader that stops early, such as `head`, is no failure.
    process[name].on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.exitCode = 1;
    });
    write = process[name].write.bind(process[name]);
    writers.set(name, write);
  }
  return write;
}

/** Resolves when a slow reader has taken everything, or has gone. */
export async function flush(): Promise<void> {
  await Promise.all([...writers.values()].map((write) => new Promise<void>((resolve) => write("", resolve))));
}
