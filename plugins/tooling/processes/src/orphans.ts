import { spawn } from "node:child_process";
import type { Socket } from "node:net";

export const GRACE_MS = 2000;

/** Each line is the list of live process groups. Its input ends when the host does, even by SIGKILL. */
const WATCHER = `
  while read -r line; do groups=$line; done
  [ -n "$groups" ] || exit 0
  kill -s TERM -- $groups
  sleep ${GRACE_MS / 1000}
  kill -s KILL -- $groups`;

const groups = new Set<number>();
let watcher: Socket | undefined;

function startWatcher(): Socket {
  const child = spawn("/bin/sh", ["-c", WATCHER], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Where it can't run, there is nothing else to ask.
  child.on("error", () => undefined).unref();
  return (child.stdin as Socket).on("error", () => undefined).unref();
}

function report(): void {
  (watcher ??= startWatcher()).write(`${[...groups].map((group) => `-${group}`).join(" ")}\n`);
}

/** Has a process group stopped if the host ends first. It gives the function to call once the group's leader has ended. */
export function stopWithHost(group: number): () => void {
  groups.add(group);
  report();
  return () => {
    groups.delete(group);
    report();
  };
}
