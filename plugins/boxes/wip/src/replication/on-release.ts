import { historyService } from "chant-host/contracts/history";
import { screenService } from "chant-host/contracts/secrets";
import { ChantError, inject } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import { someOf } from "chant-host/plugin-kit";
import { pushNotes } from "../notes.ts";
import { findPolicy } from "./policy.ts";
import { replicate } from "./push.ts";

const services = { histories: historyService };

/** The bus shows a listener's failure as a warning, so the release stands either way. */
async function pushOnRelease({ plugin, histories }: Injected<typeof services>): Promise<void> {
  const policy = await findPolicy(plugin);
  if (!policy?.on.includes("release")) return;
  // The screen is heavy, and most releases push nothing.
  const screen = await plugin.resolve(screenService);
  const notes = pushNotes(screen, await replicate(screen, histories.of(plugin.git.open()), policy));
  if (notes.length > 0) throw new ChantError("wip-unreplicated", someOf(notes));
}

export default inject(services, pushOnRelease);
