// Reads documentation that Sphinx has built, such as docs.python.org and most sites on Read the Docs.
//
//   SCRAPAI_PLUGINS=./sphinx.mjs scrapai extract page.html --order sphinx,learned

const WORDS_A_MINUTE = 230;
/** Sphinx makes these from the other pages, so they hold nothing of their own. */
const GENERATED_PAGE = /\/(?:genindex[^/]*|py-modindex|search)(?:\.html|\/)?$/;

/** @type {import("scrapai").Plugin} */
export default {
  extractors: {
    sphinx({ $ }) {
      const body = $('div.body[role="main"], [itemprop="articleBody"]').first();
      // It is no Sphinx page, so the next extractor in the order gets it.
      if (body.length === 0) return undefined;
      // The "¶" after each heading, and the "[source]" after each definition.
      body.find("a.headerlink, .viewcode-link").remove();
      return { title: body.find("h1").first().text(), html: body.html() };
    },
  },

  onItem(item) {
    // Hooks see the items of every spider.
    if (item.source !== "sphinx") return item;
    if (GENERATED_PAGE.test(new URL(item.url).pathname)) return null;
    const words = (item.content ?? "").split(/\s+/).length;
    return { ...item, reading_minutes: Math.ceil(words / WORDS_A_MINUTE) };
  },
};
