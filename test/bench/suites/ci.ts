import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { commitAll, git, writeFile } from "../files.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Site } from "../survey.ts";

const IN_WINDOW = 10;

/** A forge on which everything passed. It has a thread of its own, since timing a command blocks this one. */
const FORGE = `
  const runs = '{"total_count":1,"check_runs":[{"id":1,"name":"unit","status":"completed","conclusion":"success"}]}';
  const bodyAt = (url) => (url.includes("/check-runs") ? runs : '{"total_count":0}');
  const server = require("node:http").createServer(({ url }, response) => response.end(bodyAt(url)));
  server.listen(0, "127.0.0.1", () => require("node:worker_threads").parentPort.postMessage(server.address().port));`;

/** Only the first commit is green, and the last few are within the window. */
function history(scratch: string, size: number): Site {
  const root = join(scratch, `history-${size}`);
  const ci = { green: { branch: "main", phases: { unit: ["unit"] }, require: ["unit"] } };
  writeFile(root, "chant.workspace.json", { name: "history", schema: 1, members: [], ci });
  commitAll(root);
  const first = git(root, "rev-parse", "HEAD");
  const commits = Array.from({ length: size }, (_item, index) => {
    const time = index < size - IN_WINDOW ? index : Math.floor(Date.now() / 1000);
    const parent = index === 0 ? `from ${first}\n` : "";
    return `commit refs/heads/main\ncommitter Bench <bench@example.com> ${time} +0000\ndata 0\n${parent}\n`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: commits.join("") });
  git(root, "tag", `ci/green/${first}`, first);
  git(root, "clone", "--quiet", "--bare", root, `${root}.git`);
  git(root, "remote", "add", "origin", `${root}.git`);
  return { label: `${size.toLocaleString("en")} commits`, root };
}

function untag(root: string): void {
  const tags = git(`${root}.git`, "tag", "--list", "ci/*").split("\n");
  git(`${root}.git`, "tag", "--delete", ...tags);
}

export default async function* ci(scratch: string): AsyncGenerator<Row> {
  const forge = new Worker(FORGE, { eval: true, execArgv: [] });
  try {
    const [port] = (await once(forge, "message")) as [number];
    const env = {
      GITHUB_API_URL: `http://127.0.0.1:${port}`,
      GITHUB_REPOSITORY: "acme/shop",
      CHANT_FORGE_TOKEN: "bench",
    };
    yield* survey(history(scratch, 100), history(scratch, 50_000), [
      { line: "ci last-green", label: "`ci last-green`, at the far end" },
      { line: "ci status", env },
      { line: "ci tick", label: `\`ci tick\`, ${IN_WINDOW} new tags`, env, prepare: untag },
    ]);
  } finally {
    await forge.terminate();
  }
}
