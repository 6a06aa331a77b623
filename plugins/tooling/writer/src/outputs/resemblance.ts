import { isJsonObject } from "chant-host/plugin";

const YAML_KEY = /^["']?([\w$.-]+)["']?:(?=\s|$)/gm;

function topLevelKeys(content: Buffer): Set<string> {
  const text = content.toString();
  try {
    const value: unknown = JSON.parse(text);
    return new Set(isJsonObject(value) ? Object.keys(value) : []);
  } catch {
    return new Set([...text.matchAll(YAML_KEY)].map(([, key = ""]) => key));
  }
}

/** Whether two JSON or YAML documents are of one kind. One key in common, such as `name`, says too little. */
export function isSameKindOfDocument(a: Buffer, b: Buffer): boolean {
  const [first, second] = [topLevelKeys(a), topLevelKeys(b)];
  const shared = [...first].filter((key) => second.has(key)).length;
  if (shared === 1) return first.size === 1 && second.size === 1;
  return shared > 1 && shared >= Math.min(first.size, second.size) / 2;
}
