import { lazyStream, lazyUseCase } from "../../runtime/lazy.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { DestinationWish, SpiderDestination } from "./destination.ts";

export type { WrittenSpider } from "../../../authoring/write-spider.ts";
export {
  MIN_SAMPLE_REQUESTS,
  NEW_SPIDERS_FOLDER,
  neediestFirst,
  SAMPLE_REQUESTS,
  type SampleProgress,
} from "./terms.ts";
export type { SiteResult } from "./write-many.ts";
export type { DestinationWish, SpiderDestination };

export const writeSpider = lazyUseCase(async () => (await import("./write-spider.ts")).writeSpider);
export const writeSpidersForList = lazyStream(async () => (await import("./write-many.ts")).writeSpidersForList);
export const writeSpidersForQueue = lazyStream(async () => (await import("./write-many.ts")).writeSpidersForQueue);

/** For a front end that saves what `writeSpider` gives: the name, the file and its format. @throws ConfigError */
export async function spiderDestination(runtime: Runtime, wish: DestinationWish): Promise<SpiderDestination> {
  return (await import("./destination.ts")).destinationOf(runtime, wish);
}
