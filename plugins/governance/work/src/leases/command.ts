import type { Lease, Leases, Ledger } from "chant-host/contracts/ledger";
import { ChantError, inject, isChantError, pluginDisabled } from "chant-host/plugin";
import type { CommandCall, CommandHandler, CommandResult } from "chant-host/plugin";
import { leaseReleasedEvent } from "../../contract.ts";
import type { LeaseEvent, LeaseGranted, LeaseInput, LeaseRefused, LeaseSubject } from "../../contract.ts";
import { workBlockOf } from "../declared-kinds.ts";
import { services } from "../services.ts";
import type { Services } from "../services.ts";
import { failedAttempts, historyLine } from "./history.ts";
import { findItem } from "./item.ts";
import type { WorkItem } from "./item.ts";
import { KEY_PREFIX, leaseOf } from "./listing.ts";
import { nextLease, ttlMs } from "./rules.ts";

const EXIT_REFUSED = 2;

interface Request extends Pick<CommandCall<LeaseInput>, "plugin" | "input" | "terminal"> {
  readonly event: LeaseEvent;
  readonly ledger: Ledger;
  readonly leases: Leases;
  readonly item: WorkItem;
  readonly member: string | null;
  readonly prefix: string;
}

async function prepare(
  { records, ledger, leases }: Services,
  { plugin, input, terminal }: CommandCall<LeaseInput>,
  event: LeaseEvent,
): Promise<Request> {
  ttlMs(input.ttl);
  if (input.holder.trim() === "")
    throw new ChantError("write-usage-invalid", "the holder is blank", {
      remedy: "Name the worker with --holder.",
    });
  plugin.git.open();
  if (!ledger || !leases)
    throw pluginDisabled("ledger", 'leases are kept by the plugin "ledger", which is off');
  const workspace = await plugin.workspaces.read();
  const item = await findItem(records, workspace, input);
  if (event === "claim" && item.record.closed)
    throw new ChantError("work-item-closed", `${input.id} is ${item.record.state}`, {
      remedy: "Claim an item that is ready.",
    });
  const member = workspace.ownerOf(item.kind.file);
  const prefix = (await ledger.prefixes(workspace))(member);
  return { plugin, input, terminal, event, ledger, leases, item, member: member?.name ?? null, prefix };
}

async function attemptsOf(
  { event, ledger, item }: Request,
  path: string,
  lease: Lease,
): Promise<Pick<LeaseGranted, "attempts">> {
  const limit = workBlockOf(item.kind).attempts;
  if (event !== "claim" || !limit) return {};
  const own = item.record.data?.[limit.field];
  const snapshot = await ledger.read();
  const failed = failedAttempts((await snapshot.lines(path)).records, lease);
  return { attempts: { failed, max: typeof own === "number" ? own : limit.max } };
}

async function changeLease(request: Request): Promise<Omit<LeaseGranted, keyof LeaseSubject>> {
  const { plugin, input, terminal, event, ledger, leases, member, prefix } = request;
  const path = ledger.pathOf(prefix, { kind: "leases", name: input.id });
  terminal.progress(`Changing the lease on ${input.id}`);
  // A claim that other clones can't see would keep nobody out. A release they miss only runs out later.
  const change = await leases.change(
    { prefix, key: KEY_PREFIX + input.id },
    (current) => nextLease(event, input, current),
    {
      mustPush: event !== "release",
    },
  );
  const lease = leaseOf((change.after ?? change.before) as Lease);
  const commit = await ledger.write({
    message: `Work lease ${event}: ${input.id}`,
    changes: [{ path, mode: "append", record: historyLine(event, input, lease) }],
  });
  const pushed = await ledger.push();
  for (const warning of [change.warning, pushed.warning]) if (warning) terminal.note(warning);

  if (event === "release") {
    const { holder, token } = lease;
    await plugin.emit(leaseReleasedEvent, {
      item: input.id,
      member,
      holder,
      token,
      outcome: input.outcome ?? null,
    });
  }
  const history = { path, commit: pushed.commit ?? commit, pushed: pushed.state === "synced" };
  return { lease, history, ...(await attemptsOf(request, path, lease)) };
}

function grantedText({ event, item, lease }: LeaseGranted): string {
  if (event === "release") return `Released ${item}, which ${lease.holder} held.`;
  return `${lease.holder} holds ${item} until ${lease.expiresAt}, with the token ${lease.token}`;
}

async function leaseCommand(
  injected: Services,
  call: CommandCall<LeaseInput>,
  event: LeaseEvent,
): Promise<CommandResult<LeaseGranted | LeaseRefused>> {
  const request = await prepare(injected, call, event);
  const { id } = call.input;
  const ref = `refs/chant/lease/${request.prefix}${KEY_PREFIX}${id}`;
  const subject = { item: id, event, kind: request.item.kind.file, ref };
  try {
    const data = { ...subject, ...(await changeLease(request)) };
    return { data, text: () => grantedText(data) };
  } catch (error) {
    if (!isChantError(error) || !error.code.startsWith("lease-")) throw error;
    const { code, message } = error;
    const heldBy = error.details.heldBy as Lease | undefined;
    const data = { ...subject, refused: { code, message, ...(heldBy && { heldBy }) } };
    return { data, text: (style) => `${style.red(code)}: ${message}`, exitCode: EXIT_REFUSED };
  }
}

function handlerFor(event: LeaseEvent): CommandHandler<LeaseInput, LeaseGranted | LeaseRefused> {
  return inject(services, (injected, call) => leaseCommand(injected, call, event));
}

export const claim = handlerFor("claim");
export const renew = handlerFor("renew");
export const release = handlerFor("release");
