import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Runs `riffle serve` on a Redis of its own, with `config` as its TOML file. */
export async function startService(config = "") {
  const folder = await mkdtemp(join(tmpdir(), "riffle-web-"));
  const socket = join(folder, "redis.sock");
  const configFile = join(folder, "riffle.toml");
  await writeFile(configFile, config);
  const address = `127.0.0.1:${await freePort()}`;
  const children = [
    spawn("redis-server", ["--port", "0", "--unixsocket", socket, "--save", "", "--dir", folder], {
      stdio: "ignore",
    }),
    spawn(
      process.env.RIFFLE_PROGRAM,
      ["--redis", `unix://${socket}`, "--config", configFile, "serve", "--listen", address],
      {
        stdio: ["ignore", "ignore", "inherit"],
      },
    ),
  ];
  const exits = children.map((child) => once(child, "exit"));
  const service = {
    url: `http://${address}`,
    async stop() {
      for (const child of children) {
        child.kill();
      }
      await Promise.all(exits);
      await rm(folder, { recursive: true });
    },
  };
  for (let attempt = 0; attempt < 600 && children[1].exitCode === null; attempt += 1) {
    if (
      await fetch(`${service.url}/ready`).then(
        (response) => response.ok,
        () => false,
      )
    ) {
      return service;
    }
    await sleep(50);
  }
  await service.stop();
  throw new Error("the service did not become ready");
}
