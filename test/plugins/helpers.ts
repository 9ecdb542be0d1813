import { crawlSpider } from "../../src/app/index.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { workspace } from "../helpers/workspace.ts";

/** For tests of a plugin that hangs. It is far more than a sound one needs on a busy machine. */
export const SHORT_LIMIT = { SCRAPAI_PLUGIN_TIMEOUT: "3" };

/**
 * A workspace whose runtime has one plugin: an object, or the source of a module, which is written to `ports.mjs`.
 * `options` are the runtime's.
 */
export async function withPlugin(plugin, { env = {}, space = workspace(), ...options } = {}) {
  const isSource = typeof plugin === "string";
  if (isSource) space.write("ports.mjs", plugin);
  const runtime = await runtimeIn(space.folder, {
    ...space.options,
    env: { ...process.env, ...env },
    plugins: [isSource ? "./ports.mjs" : { name: "ports", ...plugin }],
    ...options,
  });
  return {
    ...space,
    run: (useCase, input, context) => run(runtime, useCase, input, context),
    crawl: (spider, input, context) => run(runtime, crawlSpider, { spider, ...input }, context),
  };
}

export const NOTICE_TEXT =
  "The north pier is closed to all vessels from Monday until further notice, while divers inspect its piles for damage.";

export const notice = (title, more = "") =>
  `<!doctype html><html lang="en"><head><title>Harbour Office</title><meta name="author" content="Ines Marlow"></head>
<body><nav><a href="/a/menu">Menu</a></nav><h1>${title}</h1><div class="notice">${NOTICE_TEXT}</div>${more}</body></html>`;
