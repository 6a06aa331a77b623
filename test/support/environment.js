import { runInContext, runInNewContext } from "node:vm";
import { TestEnvironment } from "jest-environment-node";

const BUILT_INS = runInNewContext("Object.getOwnPropertyNames(globalThis)").filter((name) =>
  /^(?!NaN$|Infinity$)[A-Z]/.test(name),
);

/** Jest's context looks up each global through an interceptor, which makes hot code many times slower. A constant has none. */
export default class Environment extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${BUILT_INS.join(", ")} } = globalThis;`, this.getVmContext());
  }
}
