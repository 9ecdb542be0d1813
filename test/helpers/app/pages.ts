// Temporary: the calls that older tests make, on top of today's app layer.
import * as app from "../../../src/app/index.ts";
import { inOldRuntime } from "./runtime.ts";

export { socketAddress } from "../../../src/app/pages/background-browser/socket.ts";
export { explanationPage } from "../../../src/reports/explained-page.ts";

const bare = (useCase) => (options) => inOldRuntime(options, (runtime) => useCase(runtime, {}));
export const browserStatus = bare(app.browserStatus);
export const startBrowser = bare(app.startBrowser);
export const stopBrowser = bare(app.stopBrowser);
export const why = (spider, url, options) =>
  inOldRuntime(options, (runtime, { project }) => app.explainUrl(runtime, { spider, url, project }));
export const extractUrl = (url, options, log) =>
  inOldRuntime({}, (runtime) => app.extractUrl(runtime, { url, ...options }, { log }));
export const evaluate = (folder, options, log) =>
  inOldRuntime(options, (runtime, input) => app.evaluate(runtime, { folder, ...input }, { log }));
