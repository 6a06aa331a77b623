import { ChantError } from "chant-host/plugin";
import type { Plugin, Veto } from "chant-host/plugin";
import { oneLine } from "chant-host/plugin-kit";

/** The part of the identity service that is asked here. */
interface Identity {
  trust(): Promise<{ refuseUnidentified(principal: string): Veto | undefined }>;
}

/** Fails with `principal-unidentified` where base's identity rule takes no bare name. */
export async function requireIdentified(identity: Identity | null, principal: string): Promise<void> {
  const veto = (await identity?.trust())?.refuseUnidentified(principal);
  if (veto) throw new ChantError(veto.code, veto.message, veto);
}

export const SESSION_TRAILER = "Chant-Agent";

/** The agent session that this run belongs to. A commit that it makes names it, or would escape its write scope. */
export function sessionOf({ env }: Pick<Plugin, "env">): string | null {
  return env.CHANT_AGENT ? oneLine(env.CHANT_AGENT) : null;
}

/** A line for a commit's last paragraph, or nothing outside a session. */
export function sessionTrailer(session: string | null): string {
  return session === null ? "" : `${SESSION_TRAILER}: ${session}\n`;
}
