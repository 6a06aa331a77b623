import type { Identity } from "chant-host/contracts/identity";
import { ChantError } from "chant-host/plugin";
import { fitsTrailer } from "chant-host/plugin-kit/git";
import { requireIdentified } from "../../../shared/attribution.ts";

/** A flag's value as a trailer will hold it. */
export function trailerText(flag: string, given: string | undefined): string | null {
  if (given === undefined) return null;
  if (fitsTrailer(given)) return given.trim();
  throw new ChantError("write-usage-invalid", `${flag} is empty, too long or has a control character`, {
    remedy: "Give one line of 1 to 200 characters.",
  });
}

export async function principalOf(
  identity: Identity | null,
  given: string | undefined,
): Promise<string | null> {
  const by = trailerText("--by", given);
  if (by !== null) await requireIdentified(identity, by);
  return by;
}
