import { params } from "@intentius/chant/params";
import { NetworkPolicy, PersistentVolumeClaim, Service, StatefulSet } from "@intentius/chant-lexicon-k8s";

const labels = { app: "postgres" };
const port = 5432;

export const postgresPeers = new Service({ clusterIP: "None", selector: labels, ports: [{ port }] });

const data = new PersistentVolumeClaim({
  metadata: { name: "data" },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: `${params.gigabytes}Gi` } } },
});

const server = {
  name: "postgres",
  image: "postgres:17",
  envFrom: [{ secretRef: { name: "postgres-credentials" } }],
  volumeMounts: [{ name: "data", mountPath: "/var/lib/postgresql" }],
};

export const postgres = new StatefulSet({
  serviceName: postgresPeers.name,
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: { containers: [server] } },
  volumeClaimTemplates: [data],
});

export const onlyFromApi = new NetworkPolicy({
  podSelector: { matchLabels: labels },
  ingress: [{ from: [{ podSelector: { matchLabels: { app: "api" } } }], ports: [{ port }] }],
});
