import type { CallerRights } from "../core/caller.ts";
import { callersPolicy } from "./caller-addresses.ts";
import { Connections } from "./connections.ts";

/**
 * For a caller's URL that no spider fetches, such as a webhook's. `send` follows no redirect, uses no proxy, and rejects
 * with the PageError `private_address` where the rights do not reach. Close it when done.
 */
export const callersConnections = (rights: CallerRights) => new Connections({ policy: callersPolicy(rights) });
