/** An approval binds what a person changed, and not what the Op's runs wrote. This tells the two apart. */
import type { Plugin } from "chant-host/plugin";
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
  let lastLook = atStart;
  let hasReachedGate = false;
  const rewritten = new Set<string>();
  const asked = { ...notes.asked };

  /** Someone may save an edit while the steps run, so a change since the last look is theirs unless it is `expected`. */
  async function takeStock(exempt: readonly string[], expected: readonly string[]): Promise<Set<string>> {
    for (const path of exempt) exempted.add(path);
    const dirs = [...exempted].map((path) => pathFrom(repository.root, path));
    const now = await uncommittedIn(git, repository, [...exempted]);
    const changed = new Set(changesBetween(lastLook, now));
    lastLook = now;
    const known = new Set(expected);
    const isDoubtful = (path: string): boolean => !env.CI && changed.has(path) && !known.has(path);
    const counted = { ...byHand, ...only(now, isDoubtful) };
    byHand = only(counted, (path) => !dirs.some((exemptDir) => isWithin(path, exemptDir)));
    return changed;
  }

  return {
    async covered(exempt = []) {
      hasReachedGate = true;
      for (const path of await takeStock(exempt, notes.rewritten)) rewritten.add(path);
      return byHand;
    },
    changesSince(gate, approved, current) {
      const earlier = asked[gate];
      asked[gate] = current;
      return earlier && approved.includes(earlier.digest) ? changesBetween(earlier.parts, current.parts) : [];
    },
    async finish({ exempt, succeeded }) {
      // People mend a script while its deploy hangs, so nothing that changes behind the last gate is the run's.
      await takeStock(exempt, hasReachedGate ? [] : notes.rewritten);
      // After a success no approval is left to keep, so edits that were used up are forgotten.
      const files = only(byHand, (path) => !succeeded || Object.hasOwn(lastLook, path));
      await writeNotes(file, {
        version: 1,
        written: writesBetween(files, lastLook),
        writtenFrom: { files, steps },
        rewritten: [...new Set([...rewritten, ...(succeeded ? [] : notes.rewritten)])],
        asked,
      });
    },
  };
}
