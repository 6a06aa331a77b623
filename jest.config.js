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
  // The host and the kit are the built bundle, so tests run what users get. Tokens compare by id, so these may be source.
  moduleNameMapper: {
    "^chant-host$": "<rootDir>/dist/index.js",
    "^chant-host/testing$": "<rootDir>/dist/testing.js",
    "^chant-host/plugin$": "<rootDir>/hooks/src/index.ts",
    "^chant-host/contracts/(.*)$": "<rootDir>/plugins/$1/contract.ts",
  },
  globalSetup: "<rootDir>/test/support/scratch-directory.js",
  testTimeout: 120_000,
  maxWorkers: "100%",
  workerIdleMemoryLimit: "1GB",
};
