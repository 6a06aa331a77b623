/** Props that several composites of a lexicon share, and that the page lists once. An earlier set is tried first. */
export const PROP_SETS: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  aws: {
    lambda: ["ManagedPolicyArns", "Policies", "name"],
    role: ["ManagedPolicyArns", "Policies"],
    task: [
      "vpcId",
      "privateSubnetIds",
      "image",
      "containerPort",
      "cpu",
      "memory",
      "desiredCount",
      "healthCheckPath",
      "logRetentionDays",
      "environment",
      "command",
    ],
  },
  azure: { resource: ["name", "location", "tags"] },
  gcp: { metadata: ["labels", "namespace"] },
  helm: {
    chart: ["name", "appVersion"],
    pod: [
      "imageRepository",
      "imageTag",
      "podSecurityContext",
      "securityContext",
      "nodeSelector",
      "tolerations",
      "affinity",
      "podAnnotations",
    ],
  },
  k8s: {
    metadata: ["name", "namespace", "labels"],
    container: ["image", "env", "securityContext"],
    resources: ["cpuRequest", "memoryRequest", "cpuLimit", "memoryLimit"],
    dns: ["domainFilters", "txtOwnerId", "source", "name", "namespace", "image", "labels"],
    storage: ["name", "labels", "reclaimPolicy", "volumeBindingMode", "allowVolumeExpansion"],
  },
};
