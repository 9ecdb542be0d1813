// What the parts of the server are given, and what they give back.
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import type { Registry } from "prom-client";
import type { Log, Runtime } from "../app/index.ts";

export interface HttpEnv {
  Bindings: HttpBindings;
  Variables: {
    /** The address under which the caller reached us, such as `http://localhost:8400`. It is one of our own. */
    origin: string;
    /** Names the request in the log, and in the reply to a fault of ours. */
    requestId: string;
  };
}

export type HttpApp = Hono<HttpEnv>;
export type HttpContext = Context<HttpEnv>;

export interface Serving {
  /** Its `caller` is set, so no use case trusts its input. */
  runtime: Runtime;
  /** It takes secrets out. */
  log: Log;
  metrics: Registry;
  /** Fires when the server begins to stop. A reply without an end, such as a stream of events, must end then. */
  stopping: AbortSignal;
  /** How many jobs may run at once. */
  jobSlots: number;
}

/** Work that goes on beside the requests. It outlasts a database that is down, and resolves soon after `stopping`. */
export type BackgroundWork = (serving: Serving) => Promise<void>;
