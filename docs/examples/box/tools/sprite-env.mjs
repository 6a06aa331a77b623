#!/usr/bin/env node
/**
 * A stand-in for `sprite-env services`, for a Linux machine that is not a sprite. It really starts and stops
 * processes, and it leaves one that dies alone. Each service has a JSON file and a log in SPRITE_ENV_DIR.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

const DIR = process.env.SPRITE_ENV_DIR ?? join(homedir(), ".local/state/sprite-env");
const UNIT_MS = { ms: 1, s: 1000, m: 60_000 };
const GRACE_MS = 2000;

function fail(message) {
  console.error(message);
  process.exit(1);
}

const fileOf = (name) => join(DIR, `${name}.json`);
const save = (service) => writeFileSync(fileOf(service.name), JSON.stringify(service), { mode: 0o600 });

function load(name) {
  if (!existsSync(fileOf(name))) fail(`there is no service ${name}`);
  return JSON.parse(readFileSync(fileOf(name), "utf8"));
}

function all() {
  const files = readdirSync(DIR).filter((file) => file.endsWith(".json"));
  return files.map((file) => load(file.slice(0, -".json".length)));
}

/** When a live process started. It tells a service from a later process that got the same id. */
function startTimeOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

function statusOf({ pid, startTime }) {
  if (pid === undefined) return "stopped";
  return startTime !== undefined && startTimeOf(pid) === startTime ? "running" : "failed";
}

/** Waits while the service runs, but no longer than this. */
async function watch(service, ms) {
  const deadline = Date.now() + ms;
  while (statusOf(service) === "running" && Date.now() < deadline) await sleep(10);
}

async function start(service) {
  if (statusOf(service) === "running") return;
  const log = openSync(join(DIR, `${service.name}.log`), "a");
  const child = spawn(service.cmd, service.args, {
    cwd: service.cwd,
    detached: true,
    stdio: ["ignore", log, log],
  });
  await once(child, "spawn").catch((error) => fail(`${service.name} did not start: ${error.message}`));
  child.unref();
  save(Object.assign(service, { pid: child.pid, startTime: startTimeOf(child.pid) }));

  const [, amount, unit] = /^([\d.]+)(ms|s|m)$/.exec(service.duration ?? "") ?? [];
  if (!amount) return;
  await watch(service, amount * UNIT_MS[unit]);
  if (statusOf(service) !== "running")
    fail(`${service.name} exited within ${service.duration}; its log is in ${DIR}`);
}

async function stop(service) {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    if (statusOf(service) === "running") process.kill(-service.pid, signal);
    await watch(service, GRACE_MS);
  }
  save(Object.assign(service, { pid: undefined }));
}

async function create(name, flags) {
  const [args, needs] = [flags.args, flags.needs].map((list) => list?.split(",") ?? []);
  const port = Number(flags["http-port"] ?? 0);
  if (!/^[\w-]+$/.test(name ?? "") || !flags.cmd) fail("create takes a name and --cmd");
  if (existsSync(fileOf(name))) fail(`there is a service ${name} already`);
  if (port !== 0 && all().some((other) => other.http_port !== 0)) fail("another service has the HTTP port");
  needs.forEach(load);

  const service = {
    name,
    cmd: flags.cmd,
    args,
    needs,
    http_port: port,
    duration: flags.duration,
    cwd: process.cwd(),
  };
  save(service);
  await start(service);
}

function list() {
  const services = all().map((service) => {
    const { name, cmd, args, needs, http_port, pid } = service;
    return { name, cmd, args, needs, http_port, state: { status: statusOf(service), pid } };
  });
  console.log(JSON.stringify(services));
}

const VERBS = {
  list,
  create,
  start: (name) => start(load(name)),
  stop: (name) => stop(load(name)),
  restart: (name) => stop(load(name)).then(() => start(load(name))),
  delete: (name) => stop(load(name)).then(() => rmSync(fileOf(name))),
};

const text = { type: "string" };
const options = { cmd: text, args: text, needs: text, "http-port": text, duration: text };
// Strict parsing would refuse a value that starts with a hyphen, as in `--args --port,80`.
const { values, positionals } = parseArgs({ options, strict: false });
const [noun, verb, name] = positionals;
if (noun !== "services" || !Object.hasOwn(VERBS, verb))
  fail(`usage: sprite-env services ${Object.keys(VERBS).join("|")}`);
mkdirSync(DIR, { recursive: true });
await VERBS[verb](name, values);
