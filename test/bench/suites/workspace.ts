import { join } from "node:path";
import { createHost } from "chant-host";
import { chant, NODE_START, peakMegabytes, timeCall, timeSideBySide } from "../measure.ts";
import { generateMonorepo, monorepoPeers } from "../monorepo.ts";
import { amount, fasterThan, multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

export default async function* workspace(scratch: string): AsyncGenerator<Figure> {
  const { turbo, pnpm } = monorepoPeers();

  const small = generateMonorepo(join(scratch, "small"), 10);
  const few = timeSideBySide(
    { node: NODE_START, ls: chant(small, "workspace ls"), check: chant(small, "workspace check") },
    21,
  );
  yield multipleOf("`ls`, 10 members", few.ls, "a Node start", few.node, 3.5);
  yield multipleOf("`check`, 10 members", few.check, "a Node start", few.node, 3.5);

  const large = generateMonorepo(join(scratch, "large"), 5000);
  const ours = { ls: chant(large, "workspace ls --json"), check: chant(large, "workspace check") };
  const many = timeSideBySide({
    ...ours,
    at: chant(large, "workspace ls --json --at HEAD"),
    turbo: { argv: [turbo.bin("turbo"), "ls"], cwd: large },
    pnpm: { argv: [pnpm.bin("pnpm"), "ls", "-r", "--depth", "-1", "--json"], cwd: large },
  });
  yield fasterThan("`ls --json`, 5,000 members", many.ls, `${turbo.label} \`ls\``, many.turbo, 2);
  yield fasterThan("`ls --json`, 5,000 members", many.ls, `${pnpm.label} \`ls -r\``, many.pnpm, 1);
  yield fasterThan("`check`, 5,000 members", many.check, `${turbo.label} \`ls\``, many.turbo, 1.5);
  yield multipleOf("`ls --json --at`, 5,000 members", many.at, "the working tree", many.ls);
  yield amount("Peak memory of `ls --json`, 5,000 members", peakMegabytes(ours.ls), "MB", 120);
  yield amount("Peak memory of `check`, 5,000 members", peakMegabytes(ours.check), "MB", 120);

  const host = createHost({ cwd: large });
  yield multipleOf(
    "`ls` through the library, 5,000 members",
    await timeCall(() => host.run("workspace ls")),
    "the command",
    many.ls,
  );
}
