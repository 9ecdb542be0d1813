# yaml-language-server: $schema=../spider.schema.json
#
# A news site or a blog. No selectors are needed: the default extractors find the article on each page.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl news --url http://127.0.0.1:8321/
name: news
source_url: https://news.example.com/
start_urls:
  - https://news.example.com/
allowed_domains:
  - news.example.com # subdomains are included

# A link belongs to the first rule that accepts it. Patterns are Python regexes, found anywhere in the URL.
rules:
  # Articles become items.
  - allow: ["/(articles?|posts?|story|stories|news|blog)/(?!page/)[^/?]+", '/\d{4}/\d\d/[^/?]+']
    callback: parse_article
  # Any other page is fetched only for its links.
  - deny: ['/(login|signup|account|search)\b']

settings:
  DEPTH_LIMIT: 10
