import type { RouteExtra } from "../spider/routing.ts";
import type { QueuedRequest } from "./frontier.ts";

/** A callback's `next` led to it. It has the depth of the page before it. */
export const isNextPage = (extra: RouteExtra | null | undefined) => extra?.source === "next";

export const isStartPage = ({ depth, extra }: QueuedRequest) =>
  depth === 0 && extra?.source !== "template" && !isNextPage(extra);
