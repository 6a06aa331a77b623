import {
  AppServicePlan,
  ArmCall,
  ArmMember,
  composite,
  Interpolate,
  ListKeys,
  StorageAccount,
  UniqueString,
  WebApp,
} from "@intentius/chant-lexicon-azure";
import type { TextValue } from "@intentius/chant-lexicon-azure";
import { isText, replaceMatches } from "@intentius/chant/compose";
import { placed, SYSTEM_IDENTITY } from "./_common.ts";
import type { PlacedOptions } from "./_common.ts";
import { PRIVATE_ACCOUNT, STORAGE_VERSION } from "./_storage.ts";

const SAFE_TRANSPORT = { minTlsVersion: "1.2", ftpsState: "Disabled" };

export interface AppServiceOptions extends PlacedOptions {
  /** B1 by default */
  sku?: TextValue;
  /** The `linuxFxVersion`, which is Node.js 18 by default */
  runtime?: TextValue;
}

export interface AppServiceMembers {
  plan: AppServicePlan;
  webApp: WebApp;
}

/** A Linux web app that takes only HTTPS, on a plan of its own. */
export const AppService = composite<AppServiceOptions, AppServiceMembers>("AppService", (props, defaults) => {
  const version = { apiVersion: "2022-09-01" };
  const sku = defaults.plan?.sku?.name ?? props.sku ?? "B1";
  const plan = new AppServicePlan(
    {
      ...placed(props),
      name: Interpolate`${props.name}-plan`,
      kind: "linux",
      sku: { name: sku },
      reserved: true,
    },
    version,
  );
  const webApp = new WebApp(
    {
      ...placed(props),
      kind: "app,linux",
      identity: SYSTEM_IDENTITY,
      serverFarmId: plan.id,
      httpsOnly: true,
      siteConfig: {
        ...SAFE_TRANSPORT,
        linuxFxVersion: props.runtime ?? "NODE|18-lts",
        // The free and shared plans refuse it.
        alwaysOn: !(isText(sku) && ["F1", "D1"].includes(sku)),
        http20Enabled: true,
      },
    },
    version,
  );
  return { plan, webApp };
});

export interface FunctionAppOptions extends PlacedOptions {
  /** node by default */
  runtime?: TextValue;
  /** That of the Functions host, ~4 by default */
  runtimeVersion?: TextValue;
}

export interface FunctionAppMembers {
  plan: AppServicePlan;
  storageAccount: StorageAccount;
  functionApp: WebApp;
}

/** A storage account's name has at most 24 small letters and digits, and ours ends in `st`. */
const STEM_LENGTH = 22;
const HASH_LENGTH = 13;

/** Long names often differ only at their ends, so a hash of the whole takes the place of what is cut. */
function accountName(name: TextValue): TextValue {
  const hash = UniqueString(name);
  if (isText(name) && !name.startsWith("[")) {
    const plain = replaceMatches(name.toLowerCase(), "[^a-z0-9]", "");
    const fits = plain.length > 0 && plain.length <= STEM_LENGTH;
    return fits ? `${plain}st` : Interpolate`${plain.slice(0, STEM_LENGTH - HASH_LENGTH)}${hash}st`;
  }
  const stem = ArmCall("toLower", ArmCall("replace", name, "-", ""));
  const isLong = ArmCall("greater", ArmCall("length", stem), STEM_LENGTH);
  const shortened = Interpolate`${ArmCall("take", stem, STEM_LENGTH - HASH_LENGTH)}${hash}`;
  return Interpolate`${ArmCall("padLeft", ArmCall("if", isLong, shortened, stem), 1, "0")}st`;
}

function connectionString(account: StorageAccount): TextValue {
  const key = ArmMember(ListKeys(account, STORAGE_VERSION.apiVersion), "keys", 0, "value");
  const suffix = ArmMember(ArmCall("environment"), "suffixes", "storage");
  return Interpolate`DefaultEndpointsProtocol=https;AccountName=${account.name};AccountKey=${key};EndpointSuffix=${suffix}`;
}

/** A function app on a consumption plan, with the storage account that its host needs. */
export const FunctionApp = composite<FunctionAppOptions, FunctionAppMembers>("FunctionApp", (props) => {
  const version = { apiVersion: "2023-01-01" };
  const plan = new AppServicePlan(
    {
      ...placed(props),
      name: Interpolate`${props.name}-plan`,
      kind: "functionapp",
      sku: { name: "Y1", tier: "Dynamic" },
      reserved: true,
    },
    version,
  );
  const storageAccount = new StorageAccount(
    { ...placed(props), ...PRIVATE_ACCOUNT, name: accountName(props.name), sku: { name: "Standard_LRS" } },
    STORAGE_VERSION,
  );
  const appSettings = [
    { name: "AzureWebJobsStorage", value: connectionString(storageAccount) },
    { name: "FUNCTIONS_EXTENSION_VERSION", value: props.runtimeVersion ?? "~4" },
    { name: "FUNCTIONS_WORKER_RUNTIME", value: props.runtime ?? "node" },
  ];
  const functionApp = new WebApp(
    {
      ...placed(props),
      kind: "functionapp",
      identity: SYSTEM_IDENTITY,
      serverFarmId: plan.id,
      httpsOnly: true,
      siteConfig: { ...SAFE_TRANSPORT, appSettings },
    },
    version,
  );
  return { plan, storageAccount, functionApp };
});
