import type { Plugin } from "chant-host/plugin";
import { mount } from "chant-host/plugin-kit";
import type { ScratchCopy } from "./copy.ts";
import type { Mirror } from "./mirror.ts";

const AS_IT_IS = ["--die-with-parent", ...mount("--dev-bind", ["/"])];

/** The command line under which the checkout's own path leads to the copy. All else stays as it is. */
export function sandboxFor({ mirror, borrowed, lent }: ScratchCopy): string[] {
  return [
    ...["bwrap", ...AS_IT_IS],
    ...mirror.roots.flatMap((root) => ["--bind", mirror.copyOf(root), root]),
    ...mount("--ro-bind-try", [...borrowed, ...lent]),
    ...[...lent].flatMap((path) => ["--ro-bind-try", path, mirror.copyOf(path)]),
    "--",
  ];
}

/** Bubblewrap may be absent, or barred from making namespaces or mounting over the checkout. */
export async function canSandbox(plugin: Plugin, { top, roots }: Mirror): Promise<boolean> {
  if (plugin.options.bubblewrap === false) return false;
  const args = [...AS_IT_IS, ...roots.flatMap((root) => ["--bind", top, root]), "--", "/bin/sh", "-c", ":"];
  const { processes } = plugin;
  return (await processes.run("bwrap", args, { cwd: "/" })).exitCode === 0;
}
