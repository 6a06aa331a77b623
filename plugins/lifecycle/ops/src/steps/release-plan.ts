import { hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argumentsOf } from "chant-host/lexicon-kit";
import { withPlugin } from "chant-host/plugin";
import type { JsonObject, Plugin } from "chant-host/plugin";
import { sortedJson } from "chant-host/plugin-kit";
import { produce } from "../../../shared/produce.ts";
import type { StepContext } from "../../contract.ts";
import { OUTPUT_DIRS } from "./output-dirs.ts";

export interface ReleasePlan extends JsonObject {
  readonly component: string;
  readonly env: string;
  readonly gitSha: string;
}

export function digestOf(plan: ReleasePlan): string {
  return `sha256:${hash("sha256", sortedJson(plan))}`;
}

async function releasePlan(plugin: Plugin, context: StepContext): Promise<object> {
  const { content, ...named } = await argumentsOf<ReleasePlan & { content?: JsonObject }>(
    plugin,
    "release-plan",
    context,
  );
  const plan = { ...content, ...named };
  const digest = digestOf(plan);
  const file = join(context.dir, OUTPUT_DIRS.plans, `${digest.replace(":", "_")}.json`);
  await produce(file, (temporary) => writeFile(temporary, sortedJson(plan)));
  return { digest, file };
}

export default withPlugin(releasePlan);
