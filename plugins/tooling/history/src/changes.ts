import type { GitOptions, Repository } from "chant-host/plugin";
import { decodeBytes } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import type { DiffOptions, GitHistory, LoggedCommit } from "../contract.ts";
import { Output } from "./output.ts";

type ChangeReaders = Pick<
  GitHistory,
  "diffTrees" | "diffIndex" | "diffWorkingTree" | "changesByCommit" | "log"
>;

const RAW = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

const MERGES = { none: [], separate: ["--diff-merges=separate"], combined: ["-c", "--combined-all-paths"] };

export function changeReaders(repository: Repository): ChangeReaders {
  async function read(
    command: string,
    rest: readonly string[],
    { renames, paths = [], ...options }: DiffOptions & GitOptions = {},
  ): Promise<Output> {
    const flags = [...RAW, ...(renames ? ["--find-renames"] : []), ...rest];
    return new Output(
      await repository.runBytes(["--literal-pathspecs", command, ...flags, "--", ...paths], options),
    );
  }

  async function readDiff(...args: Parameters<typeof read>): Promise<Change[]> {
    const output = await read(...args);
    return output.changes();
  }

  return {
    diffTrees: (from, to, options) => readDiff("diff-tree", ["-r", from, to], options),
    diffIndex: (commit, options) => readDiff("diff-index", ["--cached", commit], options),
    diffWorkingTree: (commit, options) =>
      readDiff("diff", ["--no-ext-diff", "--no-relative", commit], options),

    async changesByCommit(commits, { merges = "none", ...options } = {}) {
      const byCommit = new Map(commits.map((id): [string, Change[]] => [id, []]));
      if (commits.length === 0) return byCommit;
      const input = `${commits.join("\n")}\n`;
      const output = await read("diff-tree", ["--stdin", "--root", "-r", ...MERGES[merges]], {
        ...options,
        input,
      });
      while (!output.isRead) {
        const id = output.field();
        byCommit.set(id, [...(byCommit.get(id) ?? []), ...output.changes()]);
      }
      return byCommit;
    },

    async log(placeholders, selection, options) {
      const format = `--format=%x00${placeholders.join("%x00")}`;
      const output = await read("log", [format, "--no-mailmap", ...selection], options);
      const commits: LoggedCommit[] = [];
      while (!output.isRead) {
        if (output.field() !== "") throw new Error("git's log has text between two commits");
        commits.push({
          fields: placeholders.map(() => decodeBytes(output.field())),
          changes: output.changes(),
        });
      }
      return commits;
    },
  };
}
