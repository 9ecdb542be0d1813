// The demo site has a name of its own, at which each process answers itself. So a spider of it works with a caller's
// rights and after a restart, and no private address is opened for it.

/** No name under `.example` is ever registered (RFC 2606). */
const DEMO_HOST = "harbour-gazette.example";
const HTTP_PORT = 80;

interface Place {
  host: string;
  port: number;
}

export const isDemoSite = ({ host, port }: Place) => host === DEMO_HOST && port === HTTP_PORT;

let listening: Promise<Place> | undefined;

async function listen(): Promise<Place> {
  const { server, address } = await (await import("./site.ts")).listenForDemo(0);
  // It lasts as long as the process, and must not keep that alive.
  server.unref().on("connection", (socket) => socket.unref());
  return address;
}

/** Where to connect in place of the demo site's name. */
export function demoSiteAddress(): Promise<Place> {
  listening ??= listen().catch((error) => {
    listening = undefined;
    throw error;
  });
  return listening;
}
