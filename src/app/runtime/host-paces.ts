import { HostPaces } from "../../net/host-paces.ts";
import type { Resource } from "./runtime.ts";

/** Each host's delay, concurrency and pause, for all the work of a runtime. */
export const HOST_PACES: Resource<HostPaces> = { open: () => new HostPaces() };
