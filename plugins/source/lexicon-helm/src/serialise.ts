import type { LexiconInput, LexiconOutput } from "chant-host/contracts/build";
import { yamlDocument } from "chant-host/lexicon-kit";
import { ChartFiles } from "./chart/files.ts";
import { HELM_IGNORE, helperNames, helpersOf } from "./chart/helpers.ts";
import { readMetadata } from "./chart/metadata.ts";
import { addTexts } from "./chart/texts.ts";
import { addValues } from "./chart/values.ts";
import { LEXICON, marksOf } from "./classes.ts";
import type { Resource } from "./classes.ts";
import { addTemplates } from "./templates/templates.ts";

const CHART_FILE = "Chart.yaml";

/** A project that takes nothing but `HelmRender` from this lexicon wants manifests. */
function isOnlyRendered(resources: readonly Resource[]): boolean {
  return (
    resources.some(({ node }) => marksOf(node).isRendered) &&
    resources.every(({ node }) => node.lexicon !== LEXICON)
  );
}

export async function serialiseChart(input: LexiconInput): Promise<LexiconOutput> {
  const kubernetes = await input.loadAdopted?.("k8s");
  if (!kubernetes) throw new Error("a chart needs the k8s lexicon for its templates");
  const resources = input.entities.flatMap(({ name, node }) =>
    node.kind === "resource" ? { name, node } : [],
  );
  if (isOnlyRendered(resources)) return kubernetes.serialise(input);

  const files = new ChartFiles(input);
  const { metadata, names } = readMetadata(resources, files);
  const text = yamlDocument(metadata);
  files.addFixed(CHART_FILE, text);
  files.addFixed(".helmignore", HELM_IGNORE);
  files.addFixed("templates/_helpers.tpl", helpersOf(names));
  const values = addValues(resources, files);
  addTexts(resources, files);
  await addTemplates(files, kubernetes, { metadata, values, helpers: names.flatMap(helperNames) });

  if (input.fileName === CHART_FILE) files.texts.delete(CHART_FILE);
  return { text, files: Object.fromEntries(files.texts), items: files.items };
}
