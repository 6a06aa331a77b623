import { createServer } from "node:http";

const port = Number(process.argv[2]);

createServer((request, response) => {
  response.end(request.url === "/health" ? "ok\n" : "The kiln is lit.\n");
}).listen(port, "127.0.0.1");
