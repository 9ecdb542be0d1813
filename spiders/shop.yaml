# yaml-language-server: $schema=../spider.schema.json
#
# Pages that are not articles. A callback names the fields, and no length checks apply.
# Try it on the demo site (scrapai demo --serve):  scrapai crawl shop --url http://127.0.0.1:8321/shop/
name: shop
start_urls:
  - https://shop.example.com/

rules:
  - allow: ["/products?/"]
    callback: parse_product
    follow: false
  - allow: ["/(shop|category)/", '[?&]page=\d+']

callbacks:
  parse_product:
    extract:
      title: { css: "h1::text" } # the first match
      price: { css: ".price", to_text: true }
      features: { xpath: '//ul[@class="features"]/li/text()', get_all: true } # a list of all matches

settings:
  EXTRACTOR_ORDER: [] # callbacks only
