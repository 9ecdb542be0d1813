// A SOCKS5 proxy (RFC 1928) on loopback, through which the browser makes every connection. Redirects, workers and
// WebSockets escape request interception, and only here is the address that is connected to known.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, isIPv6, type Socket } from "node:net";
import ipaddr from "ipaddr.js";
import QuickLRU from "quick-lru";
import type { PageError } from "../core/errors.ts";
import {
  ADDRESS_ATTEMPT_MS,
  type AddressPolicy,
  checkBeforehand,
  checkLiteralAddress,
  type Destination,
  guardedLookup,
} from "../net/addresses.ts";
import { demoSiteAddress, isDemoSite } from "../net/demo/host.ts";
import { networkFailure } from "../net/failures.ts";
import { type ProxyServer, proxyFor } from "../net/proxy.ts";
import { carry } from "./upstream.ts";

const VERSION = 5;
const CONNECT = 1;
/** By the type of address: IPv4 and IPv6. A name has its length in front. */
const ADDRESS_BYTES: Record<number, number> = { 1: 4, 4: 16 };
const NO_AUTHENTICATION = Buffer.from([VERSION, 0]);
const answer = (code: number) => Buffer.from([VERSION, code, 0, 1, 0, 0, 0, 0, 0, 0]);
const SUCCEEDED = answer(0);
const UNREACHABLE = answer(4);

async function take(socket: Socket, size: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(size);
    if (bytes?.length === size) return bytes;
    if (bytes || socket.readableEnded || socket.destroyed) throw new Error("the client hung up");
    await once(socket, "readable");
  }
}

async function readDestination(client: Socket): Promise<Destination> {
  const methodCount = (await take(client, 2)).readUInt8(1);
  await take(client, methodCount);
  client.write(NO_AUTHENTICATION);
  const [version, command, , kind = 0] = await take(client, 4);
  if (version !== VERSION || command !== CONNECT) throw new Error("not a SOCKS5 CONNECT");
  const size = ADDRESS_BYTES[kind];
  const address = await take(client, size ?? (await take(client, 1)).readUInt8());
  const host = size ? ipaddr.fromByteArray([...address]).toString() : address.toString().replace(/^\[|\]$/g, "");
  return { host, port: (await take(client, 2)).readUInt16BE() };
}

export class Gate {
  readonly #server = createServer({ noDelay: true }, (client) => {
    this.#serve(client).catch(() => client.destroy());
  });
  readonly #sockets = new Set<Socket>();
  readonly #failures = new QuickLRU<string, PageError>({ maxSize: 100 });
  readonly #policy: AddressPolicy;
  readonly #proxy: ProxyServer | undefined;
  #listening: Promise<unknown> | undefined;

  constructor(policy: AddressPolicy, proxy: ProxyServer | undefined) {
    this.#policy = policy;
    this.#proxy = proxy;
  }

  /** Returns the proxy's URL. */
  async open(): Promise<string> {
    this.#listening ??= once(this.#server.listen(0, "127.0.0.1"), "listening");
    await this.#listening;
    return `socks5://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The browser learns only that the proxy failed; this is why. */
  lastFailure(host: string): PageError | undefined {
    return this.#failures.get(host);
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }

  async #serve(client: Socket): Promise<void> {
    const { host, port } = await readDestination(this.#track(client));
    const authority = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const isDemo = isDemoSite({ host, port });
    const proxy = isDemo ? undefined : proxyFor(this.#proxy, new URL(`http://${authority}`));
    try {
      checkLiteralAddress({ host, port }, this.#policy);
      if (proxy) {
        await checkBeforehand({ host, port }, this.#policy);
        client.write(SUCCEEDED);
        return await carry(client, authority, proxy);
      }
      const server = this.#track(
        connect({
          ...(isDemo ? await demoSiteAddress() : { host, port }),
          noDelay: true,
          autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
          lookup: guardedLookup(port, this.#policy),
        }),
      );
      client.on("close", () => server.destroy());
      await once(server, "connect");
      server.on("error", () => client.destroy());
      client.write(SUCCEEDED);
      client.pipe(server).pipe(client);
    } catch (error) {
      this.#failures.set(host, networkFailure(error, proxy?.origin));
      client.end(UNREACHABLE);
    }
  }
}
