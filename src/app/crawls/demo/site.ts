import { listenForDemo } from "../../../net/demo/site.ts";

/** Serves the demo site on loopback, on a free port unless one is given. */
export async function serveDemoSite(port = 0): Promise<{ url: string; close(): void }> {
  const { server, address } = await listenForDemo(port);
  return { url: `http://${address.host}:${address.port}/`, close: () => server.close().closeAllConnections() };
}
