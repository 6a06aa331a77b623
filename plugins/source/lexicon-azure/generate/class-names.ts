/** The names of the most used types. Each is after `Microsoft.`. */
const FIXED: Readonly<Record<string, string>> = {
  ApplicationGateway: "Network/applicationGateways",
  ApplicationInsights: "Insights/components",
  AppServicePlan: "Web/serverfarms",
  BlobContainer: "Storage/storageAccounts/blobServices/containers",
  ContainerApp: "App/containerApps",
  ContainerGroup: "ContainerInstance/containerGroups",
  ContainerRegistry: "ContainerRegistry/registries",
  CosmosAccount: "DocumentDB/databaseAccounts",
  CosmosSqlContainer: "DocumentDB/databaseAccounts/sqlDatabases/containers",
  CosmosSqlDatabase: "DocumentDB/databaseAccounts/sqlDatabases",
  DnsZone: "Network/dnsZones",
  KeyVault: "KeyVault/vaults",
  LoadBalancer: "Network/loadBalancers",
  LogAnalyticsWorkspace: "OperationalInsights/workspaces",
  ManagedCluster: "ContainerService/managedClusters",
  ManagedIdentity: "ManagedIdentity/userAssignedIdentities",
  NetworkInterface: "Network/networkInterfaces",
  NetworkPrivateEndpoint: "Network/privateEndpoints",
  NetworkSecurityGroup: "Network/networkSecurityGroups",
  PrivateDnsZone: "Network/privateDnsZones",
  PrivateDnsZoneGroup: "Network/privateEndpoints/privateDnsZoneGroups",
  PublicIPAddress: "Network/publicIPAddresses",
  Redis: "Cache/redis",
  RoleAssignment: "Authorization/roleAssignments",
  RouteTable: "Network/routeTables",
  ServiceBusNamespace: "ServiceBus/namespaces",
  ServiceBusQueue: "ServiceBus/namespaces/queues",
  ServiceBusSubscription: "ServiceBus/namespaces/topics/subscriptions",
  ServiceBusTopic: "ServiceBus/namespaces/topics",
  SqlFirewallRule: "Sql/servers/firewallRules",
  SqlServer: "Sql/servers",
  SqlServerDatabase: "Sql/servers/databases",
  StorageAccount: "Storage/storageAccounts",
  Subnet: "Network/virtualNetworks/subnets",
  VirtualMachine: "Compute/virtualMachines",
  VirtualNetwork: "Network/virtualNetworks",
  VirtualNetworkLink: "Network/privateDnsZones/virtualNetworkLinks",
  WebApp: "Web/sites",
};

const ABBREVIATIONS: Readonly<Record<string, string>> = { ServiceBus: "Sb" };

function shortName(type: string): string {
  return type.slice(type.indexOf("/") + 1).replaceAll(/\W/g, "_");
}

/** Each type's class names, the best first. The one with its provider in front stays, whatever is added later. */
export function classNames(types: readonly string[], reserved: readonly string[]): Map<string, string[]> {
  const shortNames = types.map(shortName);
  const named = types.map((type): [string, string[]] => {
    const [provider, short] = [type.slice("Microsoft.".length, type.indexOf("/")), shortName(type)];
    const fixed = Object.keys(FIXED).filter((name) => `Microsoft.${FIXED[name]}` === type);
    const isUnique = shortNames.indexOf(short) === shortNames.lastIndexOf(short);
    const prefixes = [provider, ABBREVIATIONS[provider] ?? []].flat();
    const names = [...fixed, ...(isUnique ? [short] : []), ...prefixes.map((prefix) => prefix + short)];
    return [type, names.filter((name) => !reserved.includes(name))];
  });
  return new Map(named);
}
