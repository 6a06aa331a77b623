import { screenService } from "chant-host/contracts/secrets";
import { definePlugin, inject } from "chant-host/plugin";
import { secretScannerService } from "../contract.ts";
import createScanner from "./scan/scanner.ts";

export default definePlugin((register) => {
  register.provide(secretScannerService, inject({ screen: screenService }, createScanner));
});
