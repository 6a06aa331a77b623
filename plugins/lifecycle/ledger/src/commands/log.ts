import { historyService } from "chant-host/contracts/history";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Repository, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import { ledgerService } from "../../contract.ts";
import { changesOf, effectOf, readCommits } from "../branch/history.ts";
import type { PastCommit } from "../branch/history.ts";
import { countLines } from "../branch/lines.ts";
import { labelOf } from "../paths.ts";
import { describeFact, LABEL_HEADER, labelCells } from "./describe.ts";
import type { Fact } from "./describe.ts";
import { select } from "./selection.ts";
import type { SelectionInput } from "./selection.ts";

const services = { ledger: ledgerService, histories: historyService };

/** An import may add a whole history in one commit. */
const MAX_FACTS_PER_FILE = 100;

interface LogEntry {
  readonly commit: string;
  readonly at: string;
  readonly message: string;
  readonly by: string | null;
  readonly facts: readonly Fact[];
  /** How many further lines it added, which are malformed or past the limit. */
  readonly omitted: number;
}

interface LogDocument {
  readonly commit: string | null;
  readonly entries: readonly LogEntry[];
}

async function entryOf(
  repository: Repository,
  commit: PastCommit,
  paths: ReadonlySet<string>,
): Promise<LogEntry> {
  const edits = commit.edits.filter(({ path }) => paths.has(path));
  const effects = await Promise.all(edits.map((edit) => effectOf(repository, edit)));
  const changes = effects.flatMap((effect) => changesOf(effect, MAX_FACTS_PER_FILE));
  const facts = changes.map(({ path, record }) => ({ ...labelOf(path), path, record }));
  const written = effects.reduce(
    (sum, { mode, content }) => sum + (mode === "put" ? 1 : countLines(content)),
    0,
  );
  const at = new Date(Number(commit.author.split(" ").at(-2)) * 1000).toISOString();
  return {
    commit: commit.id,
    at,
    message: commit.subject,
    by: commit.by,
    facts,
    omitted: written - facts.length,
  };
}

function logText(entries: readonly LogEntry[], style: Style): string {
  const rows = entries.flatMap(({ commit, at, facts }) =>
    facts.map((fact) => [
      style.dim(commit.slice(0, 8)),
      at.replace(".000", ""),
      ...labelCells(fact),
      describeFact(fact),
    ]),
  );
  const omitted = entries.reduce((sum, entry) => sum + entry.omitted, 0);
  const listing =
    rows.length > 0
      ? table(style, ["COMMIT", "TIME", ...LABEL_HEADER, "FACT"], rows)
      : "The ledger has no such facts.";
  return omitted > 0
    ? `${listing}\nThese commits add ${count(omitted, "more line")}; see \`chant ledger show\`.`
    : listing;
}

async function log(
  { ledger, histories }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<SelectionInput>,
): Promise<CommandResult<LogDocument>> {
  terminal.progress("Reading the ledger");
  const { snapshot, paths, limit, pathspecs } = await select(plugin, ledger, input);
  const repository = histories.of(plugin.git.open());
  const commits =
    snapshot.commit && paths.length > 0
      ? await readCommits(repository, [snapshot.commit], {
          flags: [`--max-count=${limit}`],
          paths: pathspecs,
        })
      : [];
  const selected = new Set(paths);
  // In turn, since each entry reads two whole versions of its files.
  const entries: LogEntry[] = [];
  for (const commit of commits) entries.push(await entryOf(repository, commit, selected));
  return { data: { commit: snapshot.commit, entries }, text: (style) => logText(entries, style) };
}

export default inject(services, log);
