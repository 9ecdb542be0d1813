// What the driver is told of a server. It would take whatever it is not told from the process's variables, so every
// setting is filled in here, from the URL or else from the variables that came with the address.
import { userInfo } from "node:os";
import { resolve } from "node:path";
import { parse } from "pg-connection-string";
import type { DriverSettings } from "../fleet.ts";
import type { ServerAddress } from "../store.ts";
import { passwordFromFile } from "./password-file.ts";
import { connectionAttempts, userFile } from "./tls.ts";

const DEFAULT_PORT = 5432;

function passwordFileOf(address: ServerAddress): string {
  const { PGPASSFILE } = address.env;
  return PGPASSFILE
    ? resolve(address.root, PGPASSFILE)
    : userFile(address, { unix: ".pgpass", windows: "pgpass.conf" });
}

/** `url` is the address's own, with the TLS settings of one attempt. */
function settingsFor(url: string, address: ServerAddress): DriverSettings {
  const { env } = address;
  const given = parse(url);
  const user = given.user || env.PGUSER || env.USER || userInfo().username;
  const login = {
    user,
    host: given.host || env.PGHOST || "localhost",
    port: Number.parseInt(given.port || env.PGPORT || String(DEFAULT_PORT), 10),
    database: given.database || env.PGDATABASE || user,
  };
  return {
    ...given,
    ...login,
    // The driver calls a function only if the server asks for a password.
    password: given.password || env.PGPASSWORD || (() => passwordFromFile(passwordFileOf(address), login)),
    options: given.options || env.PGOPTIONS,
    application_name: given.application_name || env.PGAPPNAME || given.fallback_application_name || "scrapai",
    client_encoding: given.client_encoding || env.PGCLIENT_ENCODING || "utf8",
    sslnegotiation: given.sslnegotiation || env.PGSSLNEGOTIATION || "postgres",
  };
}

/** The ways to connect, to be tried in turn. Each reads its certificates when it is called. @throws ConfigError */
export function waysToConnect(address: ServerAddress): (() => DriverSettings)[] {
  return connectionAttempts(address).map((url) => () => settingsFor(url, address));
}
