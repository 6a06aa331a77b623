import { historyService } from "chant-host/contracts/history";
import { inject } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import type { Screen } from "../contract.ts";
import { scanFiles } from "./files.ts";
import { screenChanges } from "./git/changes.ts";
import { screenCommits } from "./git/commits.ts";
import { createScanner, reasonFor } from "./scanner.ts";

const services = { histories: historyService };

async function createScreen({ plugin, histories }: Injected<typeof services>): Promise<Screen> {
  const scanner = await createScanner(plugin);
  return {
    scan: (path, content) => scanner.scan(path, content),
    async files(dir, paths, contents) {
      const found = await scanFiles(plugin, scanner, { dir, paths, contents });
      return [...found].map(([path, [first]]) => ({ path, reason: reasonFor(first) }));
    },
    changes: (repository, changes) => screenChanges(scanner, repository, changes),
    commits: (repository, tips, known = [], remotes) =>
      screenCommits(scanner, histories.of(repository), { tips, known, remotes }),
    howToAllow: "If it is no secret, `chant secrets scan <file>` prints an exception to merge into base.",
  };
}

export default inject(services, createScreen);
