// The server of `cargo xtask serve`: dist/ on loopback, read afresh for each request. It ends when its input closes.
import { createServer } from "node:http";

import sirv from "sirv";

const HOST = "127.0.0.1";
const server = createServer(sirv("dist", { dev: true }));

server.on("listening", () => console.log(`Serving http://${HOST}:${server.address().port}/`));
server.once("error", (error) => {
  if (error.code !== "EADDRINUSE") throw error;
  server.listen(0, HOST);
});
server.listen(Number(process.argv[2]), HOST);

process.stdin.on("end", () => process.exit()).resume();
