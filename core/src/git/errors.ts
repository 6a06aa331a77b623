import { ChantError } from "chant-host/plugin";

export function gitFailed(args: readonly string[], reason: string, remedy?: string): ChantError {
  // A remote's URL in git's message may carry a token.
  const safeReason = reason.trim().replaceAll(/(:\/\/)[^/@\s]+@/g, "$1***@");
  return new ChantError("git-failed", `git ${args[0]} failed: ${safeReason}`, {
    remedy: remedy ?? "Fix what git reports, and run the command again.",
  });
}
