// Temporary: the calls that older tests make, on top of today's app layer.

import { analyze as analyzeInner } from "../../../src/app/pages/analyze.ts";
import {
  browserStatus as browserStatusInner,
  startBrowser as startBrowserInner,
  stopBrowser as stopBrowserInner,
} from "../../../src/app/pages/background-browser/control.ts";
import { extractUrl as extractUrlInner } from "../../../src/app/pages/extract.ts";
import { evaluate as evaluateInner } from "../../../src/app/upkeep/measuring/eval.ts";
import { why as whyInner } from "../../../src/app/upkeep/why/why.ts";
import { inOldRuntime, withRuntime } from "./runtime.ts";
export const why = withRuntime(whyInner);
export { explanationPage } from "../../../src/app/pages/explain.ts";
export const browserStatus = withRuntime(browserStatusInner);
export const startBrowser = withRuntime(startBrowserInner);
export const stopBrowser = withRuntime(stopBrowserInner);
export { socketAddress } from "../../../src/app/pages/background-browser/socket.ts";
export const evaluate = withRuntime(evaluateInner);
export const analyze = withRuntime(analyzeInner);
export const extractUrl = (url, options, log) =>
  inOldRuntime({}, (runtime) => extractUrlInner(runtime, url, options, log));
