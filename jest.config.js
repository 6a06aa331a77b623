import { readFileSync } from "node:fs";

const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8")).compilerOptions;
const sources = Object.entries(paths).map(([name, files]) => [
  `^${name.replace("*", "(.*)")}$`,
  files.map((file) => `<rootDir>/${file.replace("*", "$1")}`),
]);

export default {
  // test/package rebuilds the bundle and needs the registry, so it runs by itself.
  roots: ["core", "plugins", "test/e2e"],
  testMatch: ["**/*.test.ts"],
  testPathIgnorePatterns: ["/node_modules/", "/assets/", "/fixtures/"],
  modulePathIgnorePatterns: ["/assets/", "/fixtures/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": ["@swc/jest", { jsc: { target: "es2023", experimental: { keepImportAttributes: true } } }],
  },
  // The host and the test kit are the built bundle, so tests run what users get. Tokens compare by id, so the rest may be source.
  moduleNameMapper: {
    ...Object.fromEntries(sources),
    "^chant-host$": "<rootDir>/dist/index.js",
    "^chant-host/testing$": "<rootDir>/dist/testing.js",
  },
  testEnvironment: "<rootDir>/test/support/environment.js",
  globalSetup: "<rootDir>/test/support/scratch-directory.js",
  testTimeout: 120_000,
  maxWorkers: "100%",
  // Tests start thousands of processes, and a fork costs more the larger the worker has grown.
  workerIdleMemoryLimit: "60MB",
};
