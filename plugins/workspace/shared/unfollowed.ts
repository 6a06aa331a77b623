import { ChantError } from "chant-host/plugin";

export function describeUnfollowed(plugin: string): string {
  return `the ${plugin} plugin is off, so the dependencies that it reads are not followed`;
}

/** An option that selects by the graph must not select too little. */
export function requireFollowed([off]: readonly string[], option: string): void {
  if (off === undefined) return;
  throw new ChantError("plugin-disabled", `${option} would miss projects while the ${off} plugin is off`, {
    remedy: `Run \`chant plugins enable ${off}\`, or leave out ${option}.`,
  });
}
