# yaml-language-server: $schema=../spider.schema.json
#
# Selectors on a page that JavaScript builds. Save such a page with `scrapai inspect URL --browser`. It needs Chromium.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl rendered-selectors --url http://127.0.0.1:8321/app/
name: rendered-selectors
start_urls:
  - https://app.example.com/

rules:
  - allow: ["/articles/"]
    callback: parse_article
    follow: false # take no links from the articles themselves

settings:
  EXTRACTOR_ORDER: [playwright, custom]
  PLAYWRIGHT_WAIT_SELECTOR: article
  PLAYWRIGHT_DELAY: 0.2 # seconds more, for what arrives after that
  CUSTOM_SELECTORS:
    title: h1.article-title
    content: div.article-body
    author: .author
    date: time
