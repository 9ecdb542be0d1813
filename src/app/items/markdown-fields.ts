// Which of an item's texts are Markdown. Only the spider that made the item knows, since any text can pass for it.

import { ConfigError } from "../../core/errors.ts";
import { callbackOf, type Item } from "../../core/item.ts";
import type { Plugins } from "../../core/plugins.ts";
import type { MarkdownFields } from "../../export/rows.ts";
import type { Directive, Directives } from "../../spider/directives.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";

const givesMarkdown = (directive: Directive | undefined) =>
  directive?.kind === "value" && (directive.from === undefined ? directive.gives : directive.from) === "markdown";

/** Nothing for a definition that is no longer valid, whose items can be exported all the same. */
function builtIfValid(definition: Record<string, unknown>, plugins: Plugins): Spider | undefined {
  try {
    return buildSpider(definition, { plugins });
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}

/** A callback's own directives win over those of the listings whose rows lead to it. */
function directivesOf({ callbacks, settings }: Spider, callback: string | undefined): Directives {
  if (callback === undefined) return settings.FIELDS;
  const listings = Object.values(callbacks).filter(({ iterate }) => iterate?.follow.callback === callback);
  return Object.assign({}, ...listings.map(({ extract }) => extract), callbacks[callback]?.extract);
}

/** Judges each item by the version of the spider that was the newest when it was extracted. */
export async function markdownFieldsReader(stored: StoredSpider, { runtime, store }: Workspace) {
  const versions = await store.spiderVersions(stored);
  const built = new Map<number, Spider | undefined>();
  const spiderAt = (time: string) => {
    const { version, definition } = versions.findLast(({ createdAt }) => createdAt <= time) ?? versions[0] ?? stored;
    if (!built.has(version)) built.set(version, builtIfValid(definition, runtime.plugins));
    return built.get(version);
  };
  return (item: Item): MarkdownFields => {
    const spider = spiderAt(item.extracted_at);
    const callback = callbackOf(item);
    const { content, markdown } = spider ? directivesOf(spider, callback) : ({} as Directives);
    return { content: givesMarkdown(content), markdown: markdown ? givesMarkdown(markdown) : callback === undefined };
  };
}
