import { createTestWorkspace } from "chant-host/testing";

/** A project outside any workspace. `config` is the content of its `chant.config.json`. */
export function createProject(files, config = {}) {
  return createTestWorkspace({ declaration: null, files: { "chant.config.json": config, ...files } });
}

/** Helpers for one-file projects whose first line imports these names from a lexicon. */
export function sourcesOf(lexicon, names) {
  const header = `import { ${names.replaceAll(/\s+/g, " ")} } from "@intentius/chant-lexicon-${lexicon}";\n`;
  const build = async (source, config = {}, input = {}) => {
    const project = createProject({ "main.ts": header + source }, config);
    return (await project.host.run("build", { strict: true, ...input })).data;
  };
  /** Each error as `code line:column message`. */
  const problems = async (source, config) => {
    const failure = await build(source, config).then(
      () => ({ document: { diagnostics: [] } }),
      (error) => error,
    );
    if (!failure.document?.diagnostics) throw failure;
    return failure.document.diagnostics.map(
      ({ ruleId, line, column, message }) => `${ruleId} ${line}:${column} ${message}`,
    );
  };
  return { build, problems };
}
