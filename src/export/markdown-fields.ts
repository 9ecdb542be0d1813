// Which of an item's texts are Markdown. Only the spider that made the item knows, since any text can pass for it.

import { ConfigError } from "../core/errors.ts";
import { callbackOf, type Item } from "../core/item.ts";
import type { Plugins } from "../core/plugins.ts";
import type { Directive, Directives } from "../spider/directives.ts";
import { buildSpider, type Spider } from "../spider/spider.ts";
import type { MarkdownFields } from "./rows.ts";

interface DatedDefinition {
  createdAt: string;
  definition: Record<string, unknown>;
}

function givesMarkdown(directive: Directive | undefined): boolean {
  if (directive?.kind !== "value") return false;
  return (directive.from === undefined ? directive.gives : directive.from) === "markdown";
}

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

/** Judges each item by the spider's version that was the newest when the item was extracted. `versions` is oldest first. */
export function markdownFieldsReader(versions: readonly DatedDefinition[], plugins: Plugins) {
  const built = new Map<DatedDefinition, Spider | undefined>();
  function spiderAt(time: string): Spider | undefined {
    const version = versions.findLast(({ createdAt }) => createdAt <= time) ?? versions[0];
    if (!version) return undefined;
    if (!built.has(version)) built.set(version, builtIfValid(version.definition, plugins));
    return built.get(version);
  }
  return (item: Item): MarkdownFields => {
    const spider = spiderAt(item.extracted_at);
    const callback = callbackOf(item);
    const { content, markdown }: Directives = spider ? directivesOf(spider, callback) : {};
    const isArticle = callback === undefined;
    return { content: givesMarkdown(content), markdown: markdown ? givesMarkdown(markdown) : isArticle };
  };
}
