import { foldService } from "chant-host/contracts/fold";
import { inject } from "chant-host/plugin";
import { discover } from "./definition/discover.ts";

export default inject({ fold: foldService }, async (reader, name: string) => {
  const { ops } = await discover(reader);
  return ops.some((op) => op.name === name);
});
