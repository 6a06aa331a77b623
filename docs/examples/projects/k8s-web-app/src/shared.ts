import { defaultLabels, Namespace } from "@intentius/chant-lexicon-k8s";

export const shop = new Namespace({});
export const labels = defaultLabels({ "app.kubernetes.io/part-of": "shop" });

export const metadata = { namespace: shop.name };
export const selector = { "app.kubernetes.io/name": "storefront" };
