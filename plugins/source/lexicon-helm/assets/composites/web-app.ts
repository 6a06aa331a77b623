import { composite, Values } from "@intentius/chant-lexicon-helm";
import type {
  Deployment,
  HorizontalPodAutoscaler,
  Ingress,
  Service,
  ServiceAccount,
} from "@intentius/chant-lexicon-k8s";
import { chartOf, fullname, withValues } from "./_chart.ts";
import type { ChartMembers } from "./_chart.ts";
import { accountName, accountOf, accountValues, podTemplate, podValues } from "./_pods.ts";
import type { PodOptions, ProbeOptions } from "./_pods.ts";
import {
  autoscalerOf,
  autoscalingValues,
  deploymentOf,
  HTTP_PORT,
  ingressOf,
  ingressValues,
  serviceOf,
} from "./_serving.ts";
import type { RolloutOptions } from "./_serving.ts";

export interface HelmWebAppProps extends PodOptions, ProbeOptions, RolloutOptions {
  /** 80 by default */
  port?: number;
  /** 1 by default */
  replicas?: number;
  /** "ClusterIP" by default */
  serviceType?: string;
  /** True by default. The value `ingress.enabled` turns it on. */
  ingress?: boolean;
  /** True by default. The value `autoscaling.enabled` turns it on. */
  autoscaling?: boolean;
  /** True by default. The pod doesn't use it. */
  serviceAccount?: boolean;
}

export interface HelmWebAppMembers extends ChartMembers {
  deployment: Deployment;
  service: Service;
  /** Unless `serviceAccount` is false */
  serviceAccount?: ServiceAccount;
  /** Unless `ingress` is false */
  ingress?: Ingress;
  /** Unless `autoscaling` is false */
  hpa?: HorizontalPodAutoscaler;
}

/** A chart for a web server, nginx by default, with an Ingress and an autoscaler that values turn on. */
export const HelmWebApp = composite<HelmWebAppProps, HelmWebAppMembers>("HelmWebApp", (props, defaults) => {
  const { ingress = true, autoscaling = true, serviceAccount = true } = props;
  const given = withValues(props, defaults);
  const pod = { serviceAccountName: accountName(props, serviceAccount) };
  return {
    chart: chartOf(props, "A web application"),
    values: new Values({
      replicaCount: props.replicas ?? 1,
      ...podValues(props, "nginx", ""),
      strategy: props.strategy,
      service: { type: props.serviceType ?? "ClusterIP", port: props.port ?? 80 },
      serviceAccount: accountValues(serviceAccount),
      ingress: ingress ? ingressValues(`${props.name}.local`) : undefined,
      autoscaling: autoscaling ? autoscalingValues(1, 100) : undefined,
    }),
    deployment: deploymentOf(given, podTemplate(given, { ports: [HTTP_PORT] }, pod), autoscaling),
    service: serviceOf(props, []),
    serviceAccount: accountOf(props, serviceAccount),
    ingress: ingress ? ingressOf(props, fullname(props), defaults.service) : undefined,
    hpa: autoscaling ? autoscalerOf(props) : undefined,
  };
});
