import { spawnSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { createProject, sourcesOf } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";
import { testWith } from "../../../../test/support/project.ts";
import { computedName, everyComposite } from "./every-composite.ts";

const id = (type, ...names) => `[resourceId('Microsoft.${type}', '${names.join("', '")}')]`;
const TAGS = { "managed-by": "chant" };

const built = await builtBothWays("azure", everyComposite());
const computed = await builtBothWays("azure", everyComposite(computedName));
const { resources } = JSON.parse(built.output);
const named = (name) => resources.find((resource) => resource.name === name);

test.each([
  [
    "net",
    "Network/virtualNetworks",
    "2023-05-01",
    {
      tags: { ...TAGS, team: "a" },
      properties: {
        addressSpace: { addressPrefixes: ["10.0.0.0/16"] },
        subnets: [{ name: "subnet-1" }, { name: "subnet-2", properties: { addressPrefix: "10.0.2.0/24" } }],
      },
    },
  ],
  [
    "net/subnet-2",
    "Network/virtualNetworks/subnets",
    "2023-05-01",
    {
      properties: { routeTable: { id: id("Network/routeTables", "net-rt") } },
      dependsOn: [
        id("Network/virtualNetworks/subnets", "net", "subnet-1"),
        id("Network/networkSecurityGroups", "net-nsg"),
        id("Network/routeTables", "net-rt"),
        id("Network/virtualNetworks", "net"),
      ],
    },
  ],
  [
    "files",
    "Storage/storageAccounts",
    "2023-01-01",
    {
      kind: "StorageV2",
      sku: { name: "Standard_LRS" },
      location: "[resourceGroup().location]",
      properties: { allowBlobPublicAccess: false, networkAcls: { defaultAction: "Deny" } },
    },
  ],
  [
    "aks",
    "ContainerService/managedClusters",
    "2023-08-01",
    {
      location: "westeurope",
      properties: { dnsPrefix: "aks", agentPoolProfiles: [{ name: "default", count: 3 }] },
    },
  ],
  [
    "images",
    "ContainerRegistry/registries",
    "2023-07-01",
    {
      sku: { name: "Premium" },
      properties: { adminUserEnabled: false, policies: { retentionPolicy: { days: 30 } } },
    },
  ],
  [
    "site",
    "Web/sites",
    "2022-09-01",
    {
      properties: {
        serverFarmId: id("Web/serverfarms", "site-plan"),
        siteConfig: { linuxFxVersion: "NODE|18-lts" },
      },
    },
  ],
  [
    "night-jobs",
    "Web/sites",
    "2023-01-01",
    {
      dependsOn: [id("Web/serverfarms", "night-jobs-plan"), id("Storage/storageAccounts", "nightjobsst")],
      properties: {
        siteConfig: {
          appSettings: [
            {
              value: expect.stringMatching(
                /AccountName=nightjobsst;AccountKey=', listKeys\(.*\)\.keys\[0\]\.value/,
              ),
            },
            { value: "~4" },
            { value: "node" },
          ],
        },
      },
    },
  ],
  [
    "inner",
    "Compute/virtualMachines",
    "2023-07-01",
    {
      dependsOn: [id("Network/networkInterfaces", "inner-nic")],
      properties: {
        osProfile: {
          linuxConfiguration: { ssh: { publicKeys: [{ path: "/home/ada/.ssh/authorized_keys" }] } },
        },
      },
    },
  ],
  ["outer-pip", "Network/publicIPAddresses", "2023-05-01", { sku: { name: "Standard" } }],
  [
    "keys",
    "KeyVault/vaults",
    "2023-02-01",
    {
      properties: { sku: { family: "A", name: "standard" }, tenantId: "[subscription().tenantId]" },
    },
  ],
  [
    "sql",
    "Sql/servers",
    "2022-05-01-preview",
    { properties: { administratorLoginPassword: "[parameters('password')]" } },
  ],
  [
    "sql/sql-db",
    "Sql/servers/databases",
    "2022-05-01-preview",
    { tags: TAGS, properties: { maxSizeBytes: 2 ** 31 } },
  ],
  [
    "sql/AllowAllAzureIps",
    "Sql/servers/firewallRules",
    "2022-05-01-preview",
    { dependsOn: [id("Sql/servers", "sql")] },
  ],
  [
    "docs/docs-db/docs-container",
    "DocumentDB/databaseAccounts/sqlDatabases/containers",
    "2023-11-15",
    {
      dependsOn: [id("DocumentDB/databaseAccounts/sqlDatabases", "docs", "docs-db")],
      properties: { resource: { id: "docs-container", partitionKey: { paths: ["/id"] } } },
    },
  ],
  [
    "orders/orders-queue",
    "ServiceBus/namespaces/queues",
    "2022-10-01-preview",
    { properties: { lockDuration: "PT1M" } },
  ],
  [
    "events/events-topic/events-topic-sub",
    "ServiceBus/namespaces/topics/subscriptions",
    "2022-10-01-preview",
    {
      dependsOn: [id("ServiceBus/namespaces/topics", "events", "events-topic")],
    },
  ],
  [
    "cache",
    "Cache/redis",
    "2023-08-01",
    { properties: { sku: { name: "Standard", family: "C", capacity: 1 } } },
  ],
  [
    "hello",
    "ContainerInstance/containerGroups",
    "2023-05-01",
    {
      properties: { ipAddress: { type: "Public" }, containers: [{ name: "hello-container" }] },
    },
  ],
  [
    "link/link-dns-group",
    "Network/privateEndpoints/privateDnsZoneGroups",
    "2023-05-01",
    {
      dependsOn: [
        id("Network/privateEndpoints", "link"),
        id("Network/privateDnsZones", "privatelink.blob.core.windows.net"),
      ],
    },
  ],
  [
    "privatelink.blob.core.windows.net/link-vnet-link",
    "Network/privateDnsZones/virtualNetworkLinks",
    "2020-06-01",
    {
      location: "global",
    },
  ],
])("%s is a %s at %s", (name, type, apiVersion, expected) => {
  expect(named(name)).toMatchObject({ type: `Microsoft.${type}`, apiVersion, ...expected });
});

test("nothing is written that Azure has no place for", () => {
  expect(named("net/subnet-1").location).toBeUndefined();
  expect(named("keys").sku).toBeUndefined();
  expect(named("basic").properties.policies).toBeUndefined();
  expect(named("inner-pip")).toBeUndefined();
});

test("the members have the names that sources read", async () => {
  const { host } = createProject({
    "main.ts": `import * as lexicon from "chant-host/azure";${everyComposite()}`,
  });
  const listed = JSON.stringify((await host.run("list", {})).data);
  const members =
    `netVirtualNetwork netSubnet1 netSubnet2 netNsg netRouteTable filesStorageAccount aksCluster imagesRegistry
    sitePlan siteWebApp jobsPlan jobsStorageAccount jobsFunctionApp outerVirtualMachine outerNic outerNsg
    outerPublicIpAddress keysVault sqlServer sqlDatabase sqlFirewallRule docsAccount docsDatabase docsContainer
    ordersNamespace ordersQueue eventsTopic eventsSubscription cacheRedisCache helloContainerGroup linkPrivateEndpoint
    linkPrivateDnsZone linkDnsZoneGroup linkVnetLink`.split(/\s+/);
  expect(members.filter((member) => !listed.includes(`"${member}"`))).toEqual([]);
});

test("a computed name changes no dependency", () => {
  const counts = (list) => list.map(({ dependsOn = [] }) => dependsOn.length);
  expect(counts(JSON.parse(computed.output).resources)).toEqual(counts(resources));
});

test("children follow a parent that defaults rename, and a third prefix gives a third subnet", async () => {
  const { output } = await sourcesOf("azure", "VnetDefault").build(`export const net = VnetDefault({
    name: "a", subnetPrefixes: ["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"], defaults: { virtualNetwork: { name: "b" } },
  });`);
  const names = JSON.parse(output).resources.map(({ name }) => name);
  expect(names.sort()).toEqual(["a-nsg", "a-rt", "b", "b/subnet-1", "b/subnet-2", "b/subnet-3"]);
});

test("function apps with like names get storage accounts of their own", async () => {
  const names = ["contoso-orders-processing-eu", "contoso-orders-processing-us", "jobsA", "jobsB"];
  const source = names.map((name, at) => `export const app${at} = FunctionApp({ name: "${name}" });`);
  const { output } = await sourcesOf("azure", "FunctionApp").build(source.join("\n"));
  const accounts = JSON.parse(output).resources.filter(({ type }) => type.endsWith("/storageAccounts"));
  expect(accounts.map(({ name }) => name)).toEqual([
    "[concat('contosoor', uniqueString('contoso-orders-processing-eu'), 'st')]",
    "[concat('contosoor', uniqueString('contoso-orders-processing-us'), 'st')]",
    "jobsast",
    "jobsbst",
  ]);
});

testWith("bicep")("bicep finds no fault in any composite, with plain or computed names", () => {
  for (const { output } of [built, computed]) {
    const { root } = createProject({ "all.json": output });
    const { status, stdout, stderr } = spawnSync("bicep", ["decompile", "all.json"], {
      cwd: root,
      encoding: "utf8",
    });
    expect({ status, faults: (stdout + stderr).match(/BCP\d+.*/g) }).toEqual({ status: 0, faults: null });
  }
});

async function propertiesOf(call) {
  const { output } = await builtBothWays("azure", `export const it = lexicon.${call};`);
  return Object.fromEntries(JSON.parse(output).resources.map(({ name, properties }) => [name, properties]));
}

test("a subnet is the same inline and as a child, whichever defaults change", async () => {
  const all = await propertiesOf(`VnetDefault({ name: "vn", defaults: {
    subnet1: { name: "vn/apps", addressPrefixes: ["10.0.8.0/22"] },
    virtualNetwork: { subnets: [{ name: "subnet-2", properties: { serviceEndpoints: [{ service: "Microsoft.Sql" }] } }] },
  } })`);
  expect(all.vn.subnets).toEqual([
    { name: "apps", properties: all["vn/apps"] },
    { name: "subnet-2", properties: all["vn/subnet-2"] },
  ]);
  expect(Object.keys(all["vn/apps"])).toEqual(["addressPrefixes", "networkSecurityGroup", "routeTable"]);
  expect(all["vn/subnet-2"].serviceEndpoints).toHaveLength(1);
});

test("defaults change a pool and a container by name, and a container without a network has no address", async () => {
  const { k } = await propertiesOf(
    'AksCluster({ name: "k", defaults: { cluster: { agentPoolProfiles: [{ name: "default", vnetSubnetID: "/a" }] } } })',
  );
  expect(k).toMatchObject({
    agentPoolProfiles: [{ count: 3, vnetSubnetID: "/a" }],
    networkProfile: { serviceCidr: "172.20.0.0/16" },
  });
  const { c } = await propertiesOf(
    'ContainerInstance({ name: "c", defaults: { containerGroup: { containers: [{ name: "c-container", properties: { command: ["a"] } }] } } })',
  );
  expect(c.containers).toMatchObject([{ properties: { command: ["a"], ports: [{ port: 80 }] } }]);
  expect(c.ipAddress).toBeUndefined();
});
