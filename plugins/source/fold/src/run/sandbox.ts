import { existsSync } from "node:fs";
import type { Plugin, ProcessResult } from "chant-host/plugin";
import { ISOLATION, mount, oncePer } from "chant-host/plugin-kit";

export type CommandLine = [program: string, ...args: string[]];

interface Confines {
  /** It is there even if it can't be read, so that relative paths mean what they do outside. */
  readonly cwd: string;
  readonly readable: readonly string[];
}

const SANDBOX_HEAP_MB = 2048;
/** What Node itself needs in order to start, and to tell the time zone. */
const SYSTEM = ["/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", "/nix/store"];

function bubblewrap(cwd: string, reads: readonly string[], command: CommandLine): CommandLine {
  const libraries = process.execPath.replace(/\/bin\/[^/]+$/, "/lib");
  const files = mount("--ro-bind-try", [...SYSTEM, libraries, process.execPath, ...reads]);
  // A Node that is linked to its own libraries finds them through /proc, which shows only the sandbox.
  const filesystem = [
    "--dev",
    "/dev",
    "--proc",
    "/proc",
    "--remount-ro",
    "/proc",
    ...["--dir", cwd],
    ...files,
    "--remount-ro",
    "/",
  ];
  return ["bwrap", ...ISOLATION, "--unsetenv", "PATH", ...filesystem, "--", ...command];
}

/** It is tried on a harmless command, since what a source prints can't be trusted to tell. */
const tryBubblewrap = oncePer(async (plugin: Plugin): Promise<ProcessResult> => {
  const [program, ...args] = bubblewrap("/", [], [process.execPath, "--version"]);
  return plugin.processes.run(program, args);
});

async function hasBubblewrap(plugin: Plugin, warn: (line: string) => void): Promise<boolean> {
  const { exitCode, failure, stderr } = await tryBubblewrap(plugin);
  if (exitCode !== 0 && failure !== "not-started")
    warn(`bubblewrap does not work here, so only Node confines the sources: ${stderr.trim()}`);
  return exitCode === 0;
}

/** Confines a Node command to reading some directories: by Node's permissions, and by bubblewrap if it is there. */
export async function confine(
  plugin: Plugin,
  [node, ...args]: CommandLine,
  { cwd, readable }: Confines,
  warn: (line: string) => void,
): Promise<CommandLine> {
  const existing = [...new Set(readable)].filter((path) => existsSync(path));
  const reads = existing.filter((path) => !existing.some((other) => path.startsWith(`${other}/`)));
  const isStable = process.allowedNodeEnvironmentFlags.has("--permission");
  const command: CommandLine = [
    node,
    isStable ? "--permission" : "--experimental-permission",
    `--max-old-space-size=${SANDBOX_HEAP_MB}`,
    ...reads.map((path) => `--allow-fs-read=${path}`),
    ...args,
  ];
  return (await hasBubblewrap(plugin, warn)) ? bubblewrap(cwd, reads, command) : command;
}
