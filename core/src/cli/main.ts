#!/usr/bin/env node
import { runCommandLine } from "./run.ts";
import { flush } from "./streams.ts";

// A plugin may have left a timer running, and one that patches `process.exit` must not keep us here.
const exit = process.exit.bind(process);
const exitCode = await runCommandLine(process.argv.slice(2));
await flush();
exit(exitCode || process.exitCode);
