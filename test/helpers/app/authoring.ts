// Temporary: the calls that older tests make, on top of today's app layer.
import { writeSpider as writeSpiderInner } from "../../../src/app/spiders/new/new.ts";
import { withRuntime } from "./runtime.ts";
export const writeSpider = withRuntime(writeSpiderInner);
