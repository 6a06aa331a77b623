import { screenService } from "chant-host/contracts/secrets";
import { checksHook, pointerTo } from "chant-host/plugin";
import type {
  Catalogue,
  CommandCall,
  CommandResult,
  Json,
  Manifest,
  Plugin,
  PluginListing,
  Style,
} from "chant-host/plugin";
import { compareText, count, table } from "chant-host/plugin-kit";
import type { ListedPlugin, PluginListDocument } from "../../contract.ts";

const STATE_COLOURS = { enabled: "green", disabled: "dim", broken: "red" } as const;

function settingsOf({ config, origins }: Catalogue, key: string): Pick<ListedPlugin, "setBy" | "options"> {
  const options = Object.entries(config.plugins?.[key] ?? {}).map(([name, value]: [string, Json]) => {
    return [name, { value, setBy: origins[pointerTo("plugins", key, name)] ?? "" }] as const;
  });
  return {
    setBy: origins[pointerTo("plugins", key)] ?? origins["/only"] ?? null,
    options: Object.fromEntries(options),
  };
}

function describe(
  catalogue: Catalogue,
  { key, state, source, version, manifest, fault }: PluginListing,
): ListedPlugin {
  const {
    needs = [],
    uses = [],
    taps = [],
    contributes = [],
    checks = [],
    commands = [],
    fields = [],
  }: Partial<Manifest> = manifest ?? {};
  const hooks = [
    ...taps.map(({ hook }) => hook),
    ...checks.map(() => checksHook.id),
    ...contributes.map(({ point }) => point),
  ];
  return {
    key,
    id: manifest?.id ?? null,
    state,
    source,
    version,
    description: manifest?.description ?? null,
    needs,
    uses,
    hooks: [...new Set(hooks)],
    points: [...new Set(contributes.map(({ point }) => point))],
    ...settingsOf(catalogue, key),
    checks: checks.map(({ id }) => id),
    commands: commands.map(({ name }) => name),
    fields: fields.map(({ at }) => at),
    fault: fault && { code: fault.code, message: fault.message, remedy: fault.remedy },
  };
}

function settingRows(plugins: readonly ListedPlugin[], { config, origins }: Catalogue): string[][] {
  const general = (["only", "timeoutSeconds"] as const)
    .filter((name) => config[name] !== undefined)
    .map((name) => [name, JSON.stringify(config[name]), origins[`/${name}`] ?? ""]);
  const entries = plugins.filter(({ key }) => config.plugins?.[key] !== undefined);
  const ofPlugins = entries.flatMap(({ key, setBy, options }) => [
    [key, config.plugins?.[key] === false ? "off" : "on", setBy ?? ""],
    ...Object.entries(options).map(([name, option]) => [
      `${key} ${name}`,
      JSON.stringify(option.value),
      option.setBy,
    ]),
  ]);
  return [...general, ...ofPlugins];
}

function textOf({ plugins, configFile }: PluginListDocument, catalogue: Catalogue, style: Style): string {
  const amount = (items: readonly string[]): string => (items.length > 0 ? String(items.length) : "-");
  const rows = plugins.map(
    ({ key, state, source, version, hooks, points, checks, commands, description }) => [
      key,
      style[STATE_COLOURS[state]](state),
      source,
      version ?? "-",
      ...[hooks.filter((hook) => !points.includes(hook)), points, checks, commands].map(amount),
      description ?? "",
    ],
  );
  const faults = plugins.flatMap(({ key, fault }) => {
    return fault ? [`${style.red(key)}: ${fault.code}: ${fault.message}\n  ${fault.remedy ?? ""}`] : [];
  });
  const settings = settingRows(plugins, catalogue);
  const enabled = plugins.filter(({ state }) => state === "enabled").length;
  const totals = `${enabled} of ${count(plugins.length, "plugin")} on (${configFile ?? "no host config"}). --json names their hooks, checks and commands.`;
  return [
    table(
      style,
      ["PLUGIN", "STATE", "SOURCE", "VERSION", "HOOKS", "POINTS", "CHECKS", "COMMANDS", "PURPOSE"],
      rows,
    ),
    ...(settings.length > 0 ? [table(style, ["SETTING", "VALUE", "SET BY"], settings)] : []),
    ...faults,
    totals,
  ].join("\n\n");
}

/** The list is pasted into tickets and CI logs. */
async function withoutSecrets(plugin: Plugin, listed: ListedPlugin): Promise<ListedPlugin> {
  const screen = Object.keys(listed.options).length > 0 && (await plugin.optional(screenService));
  if (!screen) return listed;
  const options = { ...listed.options };
  for (const [name, option] of Object.entries(options)) {
    const text = Buffer.from(JSON.stringify({ [name]: option.value }, null, 1));
    // Clearing a find takes base's exceptions, and this command must work while base is broken.
    const isSecret = await screen.scan("options.json", text).then(
      (found) => found.length > 0,
      () => true,
    );
    if (isSecret) options[name] = { ...option, value: "(hidden)" };
  }
  return { ...listed, options };
}

export default async function list({
  plugin,
}: CommandCall<object>): Promise<CommandResult<PluginListDocument>> {
  const { catalogue } = plugin;
  const isOutside = ({ source }: ListedPlugin): number => Number(source !== "built-in");
  const listed = (await catalogue.verify())
    .map((listing) => describe(catalogue, listing))
    .sort((a, b) => isOutside(a) - isOutside(b) || compareText(a.key, b.key));
  const plugins = await Promise.all(listed.map((one) => withoutSecrets(plugin, one)));
  const data = { configFile: catalogue.configFile, plugins };
  return { data, text: (style) => textOf(data, catalogue, style) };
}
