# yaml-language-server: $schema=../spider.schema.json
#
# A site whose pages are built by JavaScript. It needs Chromium.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl rendered --url http://127.0.0.1:8321/app/
name: rendered
start_urls:
  - https://app.example.com/

rules:
  - allow: ["/articles/"]
    callback: parse_article

settings:
  # With `playwright` first, the browser fetches every page. If only some pages need it, put it last.
  EXTRACTOR_ORDER: [playwright, learned, trafilatura]
  # The page is ready when this appears. Without it, the browser waits until the network is quiet.
  PLAYWRIGHT_WAIT_SELECTOR: article
