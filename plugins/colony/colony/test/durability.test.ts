import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { Sqlite } from "../src/storage/sqlite.ts";

const FULL = 2;

test("every commit of a colony's or a cell's database is synced", () => {
  const database = new Sqlite(join(createTestWorkspace({ declaration: null }).root, "any.db"), 1);
  expect(database.all("PRAGMA synchronous")).toEqual([{ synchronous: FULL }]);
  database.close();
});
