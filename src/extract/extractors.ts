// Each extractor by its name. A built-in one has its name in core/extractor-names.ts, and its function here.
import type { BuiltInExtractor } from "../core/extractor-names.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import type { Settings } from "../spider/settings.ts";
import { boilerpipe } from "./classic/boilerpipe.ts";
import { gooseBlocks } from "./classic/goose.ts";
import { justextBlocks } from "./classic/justext.ts";
import { readabilityBlocks } from "./classic/readability.ts";
import { custom } from "./custom.ts";
import { type Extractor, NO_CONTENT, textLength } from "./extractor.ts";
import { learned } from "./learned/learned.ts";
import { newspaper } from "./newspaper.ts";
import { pluginExtractor } from "./plugin-extractor.ts";
import { trafilatura } from "./trafilatura/cascade.ts";

function classic(choose: (page: Page) => readonly Block[]): Extractor {
  return (page) => {
    const blocks = choose(page);
    return textLength(blocks) > 0 ? { blocks } : NO_CONTENT;
  };
}

/** `playwright` extracts only when it is last in the order. `readerlm` needs an answer first, so the chain calls it apart. */
const BUILT_IN: Record<Exclude<BuiltInExtractor, "readerlm">, Extractor> = {
  learned,
  trafilatura,
  newspaper,
  custom,
  playwright: trafilatura,
  readability: classic(readabilityBlocks),
  justext: classic(justextBlocks),
  goose: classic(gooseBlocks),
  boilerpipe: classic(boilerpipe("article")),
  "boilerpipe:article": classic(boilerpipe("article")),
  "boilerpipe:default": classic(boilerpipe("default")),
  "boilerpipe:canola": classic(boilerpipe("canola")),
  "boilerpipe:largest": classic(boilerpipe("largest")),
  text: classic((page) => page.blocks),
};

/** The spider's schema has checked that the name is a built-in's or a plugin's. */
export function extractorNamed(name: string, { plugins = [] }: Settings): Extractor {
  const plugin = plugins.find(({ extractors }) => Object.hasOwn(extractors, name));
  return plugin ? pluginExtractor(plugin, name) : BUILT_IN[name as keyof typeof BUILT_IN];
}
