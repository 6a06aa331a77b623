import { ChantError } from "chant-host/plugin";

export function gitFailed(args: readonly string[], reason: string, remedy?: string): ChantError {
  // A remote's URL in git's message may carry a token.
  const safeReason = reason.trim().replaceAll(/(:\/\/)[^/@\s]+@/g, "$1***@");
  const command = args.find((arg, index) => arg !== "-c" && args[index - 1] !== "-c");
  return new ChantError("git-failed", `git ${command} failed: ${safeReason}`, {
    remedy: remedy ?? "Fix what git reports, and run the command again.",
  });
}
