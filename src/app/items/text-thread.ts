import { SideThread } from "../../core/side-thread.ts";
import type { Resource } from "../runtime/runtime.ts";
import type * as textWork from "./text-work.ts";

/** Comparing, rendering or compressing long texts can take seconds. The threads of `inThread` may all be busy for minutes. */
export const TEXT_THREAD: Resource<SideThread<typeof textWork>> = {
  open: () => new SideThread("dist/app/items/text-work.js"),
  close: (thread) => thread.close(),
};
