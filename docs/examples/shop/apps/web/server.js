import { createServer } from "node:http";

createServer((_request, response) => response.end("The shop is open.\n")).listen(process.env.PORT ?? 3000);
