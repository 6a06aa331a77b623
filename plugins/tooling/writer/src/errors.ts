import { ChantError, messageOf } from "chant-host/plugin";

export function writeFailed(path: string, cause: unknown): ChantError {
  // Node's message goes on to name the temporary file.
  const [reason] = messageOf(cause).split(", ");
  return new ChantError("write-failed", `${path} can't be written (${reason})`, {
    remedy: "Check the directory's permissions and the free disk space.",
    cause,
  });
}
