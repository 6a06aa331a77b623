/** Node's permission model covers the network only from version 25, and bubblewrap may be absent. */
import dgram from "node:dgram";
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

/** The functions through which every client and server of Node's goes, each list with its owner. */
export function networkCalls(): [owner: object, names: string[]][] {
  const resolvers = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype];
  return [
    [globalThis, ["fetch"]],
    [net.Socket.prototype, ["connect"]],
    [net.Server.prototype, ["listen", "_listen2"]],
    [dgram.Socket.prototype, ["bind", "connect", "send"]],
    ...resolvers.map((owner): [object, string[]] => [
      owner,
      Object.getOwnPropertyNames(owner).filter((name) => /^(lookup|resolve|reverse)/.test(name)),
    ]),
  ];
}

function refuse(): never {
  // In the words of Node's own refusals.
  throw Object.assign(new Error("Access to this API has been restricted"), { code: "ERR_ACCESS_DENIED" });
}

export function refuseNetwork(): void {
  for (const [owner, names] of networkCalls()) {
    for (const name of names) Reflect.set(owner, name, refuse);
  }
  syncBuiltinESMExports();
}
