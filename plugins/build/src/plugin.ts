import { definePlugin, lazy } from "chant-host/plugin";
import {
  buildCommand,
  buildsService,
  initCommand,
  updateCommand,
  workspaceBuildCommand,
  workspaceLintCommand,
} from "../contract.ts";
import { build } from "./commands/build.ts";

export default definePlugin((register) => {
  register.provide(
    buildsService,
    lazy(() => import("./service.ts")),
  );

  register.command(buildCommand, build);
  register.command(
    initCommand,
    lazy(() => import("./commands/init.ts")),
  );
  register.command(
    updateCommand,
    lazy(() => import("./commands/update.ts")),
  );
  register.command(
    workspaceBuildCommand,
    lazy(() => import("./commands/workspace-build.ts")),
  );
  register.command(
    workspaceLintCommand,
    lazy(() => import("./commands/workspace-lint.ts")),
  );
});
