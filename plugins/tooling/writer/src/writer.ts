import { filesWrittenEvent, writeGuardHook } from "chant-host/plugin";
import type { FileChange, Outputs, Plugin, WritePlan, Writer } from "chant-host/plugin";
import { refuseNested } from "./nested.ts";
import type { OutputGuard } from "./outputs/guard.ts";
import { changesFile, planStep, putAll, requireUnchanged, startOf } from "./steps.ts";

/** `owner` is the id of the plugin that writes. */
export function createWriter(plugin: Plugin, owner: string): Writer {
  async function openOutputGuard(outputs: Outputs): Promise<OutputGuard> {
    const { OutputGuard } = await import("./outputs/guard.ts");
    return new OutputGuard(plugin, owner, outputs);
  }

  const guard: Writer["guard"] = async ({ action, by, dryRun }, changes) => {
    const { rules } = plugin;
    if (!rules) return;
    const write = Object.freeze({ action, by, dryRun, plugin: owner, changes, rules });
    await plugin.enforce(writeGuardHook, write, { workspace: rules.workspace });
  };

  async function guardOutput(path: string, outputs: Outputs = {}): Promise<void> {
    await refuseNested(plugin, [path]);
    const outputGuard = await openOutputGuard(outputs);
    await outputGuard.judge({ path, before: startOf(path), after: null });
  }

  async function apply(plan: WritePlan): Promise<readonly FileChange[]> {
    const changed = plan.files.map(planStep).filter(changesFile);
    const steps = Object.freeze(changed.map((step) => Object.freeze(step)));
    if (steps.length === 0) return steps;
    const paths = steps.map((step) => step.path);
    await refuseNested(plugin, paths);
    const outputGuard = plan.outputs && (await openOutputGuard(plan.outputs));
    for (const step of steps) await outputGuard?.judge(step);
    await guard(plan, steps);
    if (plugin.rules || outputGuard) requireUnchanged(steps);
    if (plan.dryRun) return steps;
    outputGuard?.prepare();
    putAll(steps);
    for (const step of steps) outputGuard?.remember(step);
    await plugin.emit(filesWrittenEvent, { plugin: owner, action: plan.action, paths });
    return steps;
  }

  return {
    apply,
    guard,
    guardOutput,
    refuseNested: (...paths) => refuseNested(plugin, paths),
    async withLock(path, work) {
      const { withLock } = await import("./lock.ts");
      return withLock(path, work);
    },
  };
}
