import type { Plugin, Workspace } from "chant-host/plugin";

type Read<Value> = (plugin: Plugin, workspace: Workspace) => Promise<Value>;

/** Lets several checks share one piece of work. A workspace is a snapshot, so the answer can't go stale. */
export function oncePerWorkspace<Value>(read: Read<Value>): Read<Value> {
  const known = new WeakMap<Workspace, Promise<Value>>();
  return (plugin, workspace) => {
    const answer = known.get(workspace) ?? read(plugin, workspace);
    known.set(workspace, answer);
    return answer;
  };
}
