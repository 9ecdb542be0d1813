# yaml-language-server: $schema=../spider.schema.json
#
# A list that grows as the reader scrolls. The list is rendered and scrolled; its articles are fetched without the
# browser, unless the other extractors fail on them. It needs Chromium.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl infinite-scroll --url http://127.0.0.1:8321/latest/
name: infinite-scroll
start_urls:
  - https://stream.example.com/latest/

rules:
  - allow: ["/articles/"]
    callback: parse_article
    follow: false

settings:
  INFINITE_SCROLL: true # this appends `playwright` to the order
  MAX_SCROLLS: 6
  SCROLL_DELAY: 0.5 # seconds for each batch to arrive
