import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "chant-host-bench");

export interface Peer {
  /** Holds its `node_modules`. */
  readonly directory: string;
  /** Its name and installed version. */
  readonly label: string;
  bin(name: string): string;
}

/** Installs a peer on first use, outside this project's dependencies. */
export function installPeer(name: string, range: string, companions: readonly string[] = []): Peer {
  const directory = join(PEERS, `${name}@${range}`.replaceAll("/", "+"));
  const manifest = join(directory, "node_modules", name, "package.json");
  if (!existsSync(manifest)) {
    mkdirSync(directory, { recursive: true });
    writeFileSync(
      join(directory, "package.json"),
      JSON.stringify({ private: true, allowScripts: { [name]: true } }),
    );
    execFileSync("npm", ["install", "--loglevel=error", `${name}@${range}`, ...companions], {
      cwd: directory,
      stdio: ["ignore", 2, 2],
    });
  }
  const { version } = JSON.parse(readFileSync(manifest, "utf8")) as { version: string };
  return {
    directory,
    label: `${name} ${version}`,
    bin: (command) => join(directory, "node_modules/.bin", command),
  };
}
