/** An approval binds what a person changed, and not what the Op's runs wrote. This tells the two apart. */
import type { Plugin, Repository } from "chant-host/plugin";
import { isWithin, pathFrom } from "chant-host/plugin-kit";
import { tipOf } from "chant-host/plugin-kit/git";
import type { RunWatch, WatchRequest } from "../contract.ts";
import { loadRules } from "./rules.ts";
import { notesFile, readNotes, writeNotes } from "./run-notes.ts";
import type { RunNotes, States, Written } from "./run-notes.ts";
import { digestOf, isMerged } from "./signed-plan.ts";
import { uncommittedIn } from "./uncommitted.ts";

function pathsIn(...maps: readonly object[]): string[] {
  return [...new Set(maps.flatMap((map) => Object.keys(map)))];
}

/** A file that is as a run left it counts as what it was before, so a run that rewrites or moves an edit does not hide it. */
function withoutWrites(files: States, written: RunNotes["written"]): States {
  const entries = pathsIn(files, written).flatMap((path) => {
    const [state = null, write] = [files[path], written[path]];
    const byHand = write?.after === state ? write.before : state;
    return byHand === null ? [] : [[path, byHand] as const];
  });
  return Object.fromEntries(entries);
}

/** What a script wrote while it was edited must not outlive that edit unseen. */
function byHandIn(files: States, steps: string | null, { written, writtenFrom }: RunNotes): States {
  const byHand = withoutWrites(files, written);
  const hasSameSteps = writtenFrom.steps === null || writtenFrom.steps === steps;
  const hasSameFiles = Object.entries(writtenFrom.files).every(([path, state]) => byHand[path] === state);
  return hasSameSteps && hasSameFiles ? byHand : files;
}

function changesBetween(before: States, now: States): string[] {
  return pathsIn(before, now).filter((name) => before[name] !== now[name]);
}

function writesBetween(byHand: States, now: States): RunNotes["written"] {
  const writeOf = (path: string): Written => ({ before: byHand[path] ?? null, after: now[path] ?? null });
  return Object.fromEntries(changesBetween(byHand, now).map((path) => [path, writeOf(path)]));
}

function only(files: States, isKept: (path: string) => boolean): States {
  return Object.fromEntries(Object.entries(files).filter(([path]) => isKept(path)));
}

async function committedAmong(repository: Repository, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const committed = new Set((await repository.run(["ls-files", "-z"])).split("\0"));
  return paths.filter((path) => committed.has(path));
}

export default async function watch(from: Plugin, request: WatchRequest): Promise<RunWatch> {
  const { dir, op, unreviewed = [], published } = request;
  const rules = await loadRules(from);
  const { git, env } = rules.plugin;
  const repository = git.open();
  const exempted = new Set(request.exempt);
  const file = await notesFile(repository, pathFrom(repository.root, dir), op);
  const [notes, atStart, head] = await Promise.all([
    readNotes(file),
    uncommittedIn(git, repository, [...exempted]),
    tipOf(repository, "HEAD"),
  ]);
  const commit = head !== null && !(await isMerged(rules, head, published)) ? head : null;
  const steps =
    commit === null && unreviewed.length === 0 ? null : digestOf("op-steps", { commit, unreviewed });
  let byHand = byHandIn(atStart, steps, notes);
  let rewritten: readonly string[] | undefined;
  const asked = { ...notes.asked };

  async function takeStock(exempt: readonly string[]): Promise<States> {
    for (const path of exempt) exempted.add(path);
    const dirs = [...exempted].map((path) => pathFrom(repository.root, path));
    byHand = only(byHand, (path) => !dirs.some((exemptDir) => isWithin(path, exemptDir)));
    return uncommittedIn(git, repository, [...exempted]);
  }

  return {
    async covered(exempt = []) {
      const now = await takeStock(exempt);
      // Someone may save an edit during a long build, so a committed file is the run's only if the last run changed it too.
      if (!rewritten && !env.CI) {
        rewritten = await committedAmong(repository, changesBetween(atStart, now));
        const doubtful = rewritten.filter((path) => !notes.rewritten.includes(path));
        byHand = { ...byHand, ...only(now, (path) => doubtful.includes(path)) };
      }
      return byHand;
    },
    changesSince(gate, approved, current) {
      const earlier = asked[gate];
      asked[gate] = current;
      return earlier && approved.includes(earlier.digest) ? changesBetween(earlier.parts, current.parts) : [];
    },
    async finish({ exempt, succeeded }) {
      const now = await takeStock(exempt);
      // After a success no approval is left to keep: edits that were used up are forgotten, and committed files count as they are.
      const committed = new Set(succeeded ? await committedAmong(repository, Object.keys(now)) : []);
      const remaining = only(byHand, (path) => !succeeded || Object.hasOwn(now, path));
      const files = { ...remaining, ...only(now, (path) => committed.has(path)) };
      const written = writesBetween(files, now);
      await writeNotes(file, {
        version: 1,
        written,
        writtenFrom: { files, steps },
        rewritten: rewritten ?? notes.rewritten,
        asked,
      });
    },
  };
}
