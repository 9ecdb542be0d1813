# yaml-language-server: $schema=../spider.schema.json
#
# Your own selectors, with generic extractors behind them: a redesign changes an item's `source`, and loses no page.
# Find selectors with `scrapai inspect URL`, then `scrapai analyze page.html`.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl custom-selectors --url http://127.0.0.1:8321/
name: custom-selectors
start_urls:
  - https://magazine.example.com/

rules:
  - allow: ["/articles/"]
    callback: parse_article
  - allow: ['/page/\d+']

settings:
  EXTRACTOR_ORDER: [custom, learned, trafilatura]
  CUSTOM_SELECTORS:
    title: h1.article-title
    content: div.article-body
    author: .byline .author # without a match, author and date come from the page's metadata
    date: time
    byline: p.byline # any other field goes to the item's metadata
