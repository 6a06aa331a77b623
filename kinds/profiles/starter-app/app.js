import { createServer } from "node:http";

export function createApp() {
  return createServer((request, response) => {
    response.setHeader("content-type", "text/plain; charset=utf-8");
    response.end(request.url === "/health" ? "ok\n" : "{{name}} is running\n");
  });
}
