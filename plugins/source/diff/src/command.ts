import { resolve } from "node:path";
import { buildsService } from "chant-host/contracts/build";
import type { Inspection } from "chant-host/contracts/build";
import { historyService } from "chant-host/contracts/history";
import { screenService } from "chant-host/contracts/secrets";
import { ChantError, inject, isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Style } from "chant-host/plugin";
import type { Change, DiffDocument, DiffInput } from "../contract.ts";
import { compareLexicon } from "./compare.ts";
import { asMarkdown, asText } from "./render.ts";

const services = { builds: buildsService, histories: historyService, screen: screenService };

async function sidesOf(
  { plugin, histories }: Injected<typeof services>,
  directory: string,
  spec: string,
): Promise<Pick<DiffDocument, "base" | "head">> {
  const repository = plugin.git.find(directory);
  if (!repository)
    throw new ChantError("revision-unknown", "this is in no git repository", {
      remedy: "Commit the project first.",
    });
  const { base, head } = await histories.of(repository).range(spec);
  return { base, head: spec.includes("..") ? head : null };
}

/** Says which side failed, since the file on disk may have no such line. */
function atRevision(error: unknown, revision: string | null): unknown {
  if (!isChantError(error) || revision === null) return error;
  const { code, message, remedy, location } = error;
  return new ChantError(code, `at ${revision.slice(0, 12)}, ${message}`, {
    remedy: remedy ?? undefined,
    location: location ?? undefined,
  });
}

async function diff(
  injected: Injected<typeof services>,
  call: CommandCall<DiffInput>,
): Promise<CommandResult<DiffDocument>> {
  const { builds, screen } = injected;
  const { plugin, terminal } = call;
  const { revision = "HEAD", path = ".", format = "text", passEnv = [], ...options } = call.input;
  const directory = resolve(plugin.cwd, path);
  const sides = await sidesOf(injected, directory, revision);
  const noted = new Set<string>();
  const noteOnce = (line: string): void => {
    if (!noted.has(line)) terminal.note(line);
    noted.add(line);
  };
  const inspect = (commit: string | null): Promise<Inspection> =>
    builds
      .inspect(directory, {
        ...options,
        passEnv,
        revision: commit ?? undefined,
        onOutput: noteOnce,
      })
      .catch((error: unknown) => {
        throw atRevision(error, commit);
      });
  const head = await inspect(sides.head);
  const base = await inspect(sides.base);

  let changes: Change[] = [];
  for (const lexicon of new Set([...base.outputs.keys(), ...head.outputs.keys()]))
    changes = changes.concat(await compareLexicon(screen, lexicon, base, head));
  const errors = (await head.problems()).filter(({ severity }) => severity === "error");
  const data = { ...sides, changes, errors };
  const texts = {
    text: (style: Style) => asText(data, style),
    markdown: () => asMarkdown(data),
    json: undefined,
  };
  return { data, text: texts[format], exitCode: errors.length > 0 ? 1 : 0 };
}

export default inject(services, diff);
