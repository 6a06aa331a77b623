import { basename, dirname, resolve } from "node:path";
import { ChantError, isJsonObject, jsonService, workspacesService } from "chant-host/plugin";
import type { CommandCall, JsonObject } from "chant-host/plugin";

const CODE = "write-input-invalid";

/** The JSON object that an option such as `--from <file|->` gives. Fails with `write-input-invalid`. */
export async function readJsonInput(
  { plugin, terminal }: CommandCall<object>,
  source: string,
): Promise<JsonObject> {
  const path = resolve(plugin.cwd, source);
  const tree = (await plugin.resolve(workspacesService)).treeAt(dirname(path));
  const text = source === "-" ? await terminal.readInput() : await tree.readText(basename(path));
  if (text === null)
    throw new ChantError(CODE, `there is no file ${source}`, { remedy: "Give a JSON file, or - for stdin." });

  const document = (await plugin.resolve(jsonService)).parse(source === "-" ? "<stdin>" : source, text, {
    code: CODE,
  });
  if (isJsonObject(document.value)) return document.value;
  throw new ChantError(CODE, "the input is not a JSON object", {
    location: document.locate(""),
    remedy: "Give one object of fields.",
  });
}
