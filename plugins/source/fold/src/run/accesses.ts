/** A run that stands in for a build must not give another result for want of a file or a right. */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { ChantError } from "chant-host/plugin";
import { isWithin, pathFrom, realPathOf } from "chant-host/plugin-kit";
import type { Checkout } from "../revision/checkout.ts";
import { installedFor } from "../revision/installed.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Access } from "./protocol.ts";

/** The file that `require` would find in the working tree, outside the sandbox. Nothing is loaded. */
export function requiredFile(request: string, from: string): string | null {
  try {
    return createRequire(from).resolve(request);
  } catch {
    return null;
  }
}

/** What the sandbox withholds from an access, in words. */
function withheld(access: Access, mayRead: (path: string) => boolean): string | null {
  if (access.kind === "act") return access.what;
  if (access.kind === "module")
    return existsSync(access.path) && !mayRead(access.path) ? `load ${access.path}` : null;
  if (access.kind !== "require") return mayRead(access.path) ? null : `read ${access.path}`;
  const { request, from } = access;
  const isDenied = /^[./]/.test(request) && !mayRead(resolve(dirname(from), request));
  return isDenied || requiredFile(request, from) ? `load "${request}"` : null;
}

/** Fails at the first access that the sandbox refused, even if the source caught that. */
export async function judgeAccesses(
  accesses: readonly Access[],
  readable: readonly string[],
  program: ProgramBuilder,
  restorePaths: (text: string) => string,
): Promise<void> {
  const directories = readable.flatMap((path) => [path, realPathOf(path)]);
  const isReadable = (path: string): boolean => directories.some((directory) => isWithin(path, directory));
  for (const access of accesses) {
    const what = withheld(access, (path) => isReadable(path) && isReadable(realPathOf(path)));
    if (what === null) continue;
    const message = `the sources try to ${restorePaths(what)}, which a build could and the sandbox refuses`;
    throw new ChantError("sandbox-denied", message, {
      location: await program.locateFrame(restorePaths(access.stack)),
      remedy: "Read only the repository's files, by relative paths, or make the value a build parameter.",
    });
  }
}

/** A package that is read or required, and not imported, has to be the revision's too. */
export async function requireSamePackages(
  checkout: Checkout,
  accesses: readonly Access[],
  restorePaths: (text: string) => string,
): Promise<void> {
  const installed = installedFor(checkout);
  for (const access of accesses) {
    if (!("path" in access)) continue;
    const path = pathFrom(checkout.root, restorePaths(access.path));
    if (access.kind === "list") installed.refuseListing(path);
    await installed.requireSameAt(path);
  }
}
