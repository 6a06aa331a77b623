import { resolve } from "node:path";
import type { Plugin } from "chant-host/plugin";
import { describeEnding, pathFrom, withLineEndings } from "chant-host/plugin-kit";
import type { CommandTarget, Message, Options } from "./options.ts";

const REDIRECTION = />+\s*\S+/g;
const SCRIPT_WORD = /[^\s"'`;&|()<>=]+/g;

/** Under base's rules the branch is only data, so a file that the command names must be as base has it. */
async function requireAsAtBase(
  { rules, workspaces, catalogue }: Plugin<Options>,
  words: readonly string[],
): Promise<void> {
  if (rules?.source !== "base") return;
  const atBase = rules.repositoryTree;
  const onDisk = workspaces.treeAt(atBase.root);
  const pathOf = (word: string): string => pathFrom(atBase.root, resolve(catalogue.root, word));
  const inScripts = words.flatMap((word) => word.replaceAll(REDIRECTION, "").match(SCRIPT_WORD) ?? []);
  // What a script names and base lacks is more likely its log.
  const ofBase = inScripts.filter(
    (word) => !pathOf(word).startsWith("../") && atBase.typeOf(pathOf(word)) === "file",
  );
  for (const word of new Set([...words, ...ofBase])) {
    const path = pathOf(word);
    if (path.startsWith("../") || /(^|\/)node_modules\//.test(path) || onDisk.typeOf(path) !== "file")
      continue;
    const [ours, theirs] = await Promise.all([onDisk.readBytes(path), atBase.readBytes(path)]);
    if (!ours || !theirs || !withLineEndings(ours, "\n").equals(withLineEndings(theirs, "\n")))
      throw new Error(`${word} is not as base has it, so it was not run`);
  }
}

export async function runCommand(
  plugin: Plugin<Options>,
  { command }: CommandTarget,
  { event, body }: Message,
): Promise<void> {
  await requireAsAtBase(plugin, command);
  const [program, ...args] = command;
  const timeoutMs = plugin.options.timeoutSeconds * 1000;
  const result = await plugin.processes.run(program, args, {
    cwd: plugin.catalogue.root,
    env: { CHANT_EVENT: event },
    input: `${body}\n`,
    timeoutMs,
    discardOutput: true,
    mayLeaveDaemon: true,
  });
  if (result.exitCode !== 0) throw new Error(`${program} ${describeEnding(result, { timeoutMs })}`);
}
