import { ConfigMap, Container, Deployment, HPA, Ingress, Probe, Service } from "@intentius/chant-lexicon-k8s";
import { metadata, selector } from "./shared";

const port = 8080;

export const settings = new ConfigMap({ metadata, data: { PORT: `${port}`, CACHE: "on" } });

const server = new Container({
  name: "server",
  image: "registry.example.com/storefront:1.4.2",
  ports: [{ containerPort: port }],
  envFrom: [{ configMapRef: { name: settings.name } }],
  readinessProbe: new Probe({ httpGet: { path: "/healthz", port } }),
  resources: { requests: { cpu: "100m", memory: "128Mi" } },
});

export const storefront = new Deployment({
  metadata,
  spec: {
    selector: { matchLabels: selector },
    template: { metadata: { labels: selector }, spec: { containers: [server] } },
  },
});

export const storefrontHttp = new Service({
  metadata,
  type: "ClusterIP",
  selector,
  ports: [{ port: 80, targetPort: port }],
});

export const scaling = new HPA({
  metadata,
  scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: storefront.name },
  minReplicas: 2,
  maxReplicas: 10,
});

export const entrance = new Ingress({
  metadata,
  defaultBackend: { service: { name: storefrontHttp.name, port: { number: 80 } } },
});
