import type { HttpApp, Serving } from "../../parts.ts";
import type { Version } from "../fields.ts";

export function addCrawlRoutes(_app: HttpApp, _version: Version, _serving: Serving): void {}
