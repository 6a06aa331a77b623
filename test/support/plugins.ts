import { createTestWorkspace } from "chant-host/testing";

export function check(id, fields = {}) {
  return {
    id,
    name: `rule-${id.slice(3)}`,
    severity: "error",
    description: `What ${id} means.`,
    remedy: "Mend it.",
    ...fields,
  };
}

/** The files of a path plugin at tools/<id>. `body` sees `register`, `plugin` and the API as `api`. */
export function pluginFiles(id, manifest, body) {
  return {
    [`tools/${id}/chant-plugin.json`]: {
      id,
      description: "A test plugin",
      api: "^1.0.0",
      entry: "./index.ts",
      ...manifest,
    },
    [`tools/${id}/index.ts`]: `import * as api from "chant-host/plugin";
      export default api.definePlugin(async (register, plugin) => { ${body} });`,
  };
}

/** A workspace with one member, `web`, whose host config names each plugin: `{ id: [manifest, body, options] }`. */
export function workspaceWith(plugins, { declaration, files, hostConfig, ...rest } = {}) {
  const entries = Object.entries(plugins);
  const named = Object.fromEntries(entries.map(([id, [, , options = true]]) => [`./tools/${id}`, options]));
  return createTestWorkspace({
    declaration: { members: [{ name: "web", dir: "web", kind: "design" }], ...declaration },
    hostConfig: { ...hostConfig, plugins: { ...named, ...hostConfig?.plugins } },
    files: Object.assign(
      { "web/index.html": "" },
      ...entries.map(([id, [manifest, body]]) => pluginFiles(id, manifest, body)),
      files,
    ),
    ...rest,
  });
}

/** Runs `workspace check` in this process, and gives "<id> <message>" for each finding. */
export async function findings(workspace, input = {}) {
  const { data } = await workspace.host.run("workspace check", input);
  return data.declaration.diagnostics.map(({ ruleId, message }) => `${ruleId} ${message}`);
}

/** The error that a promise rejects with. */
export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error("it did not fail")),
    (error) => error,
  );
}
