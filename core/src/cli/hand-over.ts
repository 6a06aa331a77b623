import { execa } from "execa";

/** Runs the same command line under the reader that the declaration pins, and gives its exit status. */
export async function handOver(reader: string, argv: readonly string[]): Promise<number> {
  const { exitCode } = await execa(reader, argv, { stdio: "inherit", reject: false });
  return exitCode ?? 1;
}
