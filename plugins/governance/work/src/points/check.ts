import { recordsService } from "chant-host/contracts/records";
import { inject, isChantError } from "chant-host/plugin";
import type { CheckContext, Finding, Injected } from "chant-host/plugin";
import { kindsWith } from "../declared-kinds.ts";
import { readPoints } from "./points-file.ts";

const services = { records: recordsService };

async function checkPoints(
  { records }: Injected<typeof services>,
  { plugin, workspace }: CheckContext,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { kind, pointer } of await kindsWith(records, workspace, "answers")) {
    await readPoints(plugin, kind).catch((error: unknown) => {
      if (!isChantError(error)) throw error;
      const { message, location } = error;
      findings.push(location ? { message, location } : { message, pointer: `${pointer}/kind` });
    });
  }
  return findings;
}

export default inject(services, checkPoints);
