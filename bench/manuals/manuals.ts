// Real manuals from Debian's packages, each with its template: where a page's own text is, and what in it is navigation.

export interface Manual {
  /** The Debian package. */
  name: string;
  /** The site's root, below `/usr/share`. */
  folder: string;
  /** The elements that hold a page's own text. */
  content: string;
  /** Elements within them that are no content: menus, tables of contents, permalinks and stamps. */
  remove?: string;
  /** Default: the first heading of the content. */
  headline?: string;
  /** Default: `pre`. */
  code?: string;
  /** Paths of pages that are no prose, such as source listings. */
  skip?: RegExp;
}

const DOCBOOK = {
  content: "body",
  remove: '.navheader, .navfooter, .toc, [class^="list-of-"], .id_link',
};
const SPHINX = {
  content: 'div.body, [itemprop="articleBody"], #docs-body, #yui-main',
  remove: ".headerlink, .toctree-wrapper, .contents, .viewcode-link",
  skip: /^(?:_modules|_static)\//,
};
const ASCIIDOC = { content: "body", remove: "#footer, #toc, .toc" };
const TEXINFO = {
  content: "body",
  remove: ".header, .menu, .mini-toc, .section-toc, .contents, .Contents_element, .copiable-anchor, .pull-right",
};

/** The packaged model is trained on these. */
export const DEVELOPMENT: Manual[] = [
  { name: "ant-doc", folder: "doc/ant/manual", content: "body", skip: /^api\/|list\.html$/ },
  {
    name: "apache2-doc",
    folder: "doc/apache2-doc/manual/en",
    content: "#page-content",
    remove: ".toplang, .lang-toggle, #quickview, .top, .permalink",
    skip: /quickreference/,
  },
  {
    name: "cargo-doc",
    folder: "doc/cargo/doc",
    content: "#main-content",
    remove: ".out-of-band, .srclink, .anchor, .hideme",
    skip: /^src\//,
  },
  {
    name: "cppreference-doc-en-html",
    folder: "cppreference/doc/html/en",
    content: "#firstHeading, #mw-content-text",
    remove: '.t-navbar, .editsection, #toc, .t-example-live-link, [style*="display:none"]',
  },
  { name: "debian-reference-en", folder: "debian-reference", ...DOCBOOK, skip: /^(?!.*\.en\.html)/ },
  { name: "debian-reference-ja", folder: "debian-reference", ...DOCBOOK, skip: /^(?!.*\.ja\.html)/ },
  { name: "erlang-doc", folder: "doc/erlang-doc", content: "#content", remove: ".footer, .title-anchors" },
  { name: "git-doc", folder: "doc/git-doc", ...ASCIIDOC },
  { name: "gnuplot-doc", folder: "doc/gnuplot/htmldocs", content: "body", remove: ".navigation, .ChildLinks, address" },
  {
    name: "imagemagick-6-doc",
    folder: "doc/imagemagick-6-common/html/www",
    content: "main",
    remove: "p.text-center, footer",
    skip: /^api\/Magick/,
  },
  {
    name: "libboost1.74-doc",
    folder: "doc/libboost1.74-doc/doc/html",
    content: "body > div",
    remove: '.spirit-nav, .toc, [class^="list-of-"]',
  },
  {
    name: "libcommons-lang3-java-doc",
    folder: "doc/libcommons-lang3-java/api",
    content: "main",
    skip: /^src-html\/|class-use\/|package-(?:use|tree)|^[^/]*$/,
  },
  {
    name: "libeigen3-doc",
    folder: "doc/libeigen3-dev/html",
    content: ".headertitle, div.contents",
    remove: ".toc, .permalink, .ttc, .ingroups",
    headline: ".title",
    code: "pre, div.fragment",
    skip: /_source|-members|^(?:search|unsupported)\/|^(?:dir_|functions|namespacemembers|struct)/,
  },
  { name: "libglib2.0-doc", folder: "gtk-doc/html", content: "body > div", remove: ".footer, .toc, .listing_lines" },
  { name: "lua-penlight-dev", folder: "doc/lua-penlight-dev/docs", content: "#content" },
  { name: "maxima-doc", folder: "doc/maxima-doc/html", ...TEXINFO },
  { name: "nodejs-doc", folder: "doc/nodejs/api", content: "#apicontent", remove: ".mark, button", skip: /^all\./ },
  { name: "octave-doc", folder: "doc/octave/octave.html", ...TEXINFO },
  { name: "postfix-doc", folder: "doc/postfix/html", content: "body" },
  { name: "postgresql-doc-15", folder: "doc/postgresql-doc-15/html", ...DOCBOOK },
  { name: "python-markdown-doc", folder: "doc/python-markdown-doc/docs", ...SPHINX },
  { name: "python-scrapy-doc", folder: "doc/python-scrapy-doc/html", ...SPHINX },
  { name: "python-sqlalchemy-doc", folder: "doc/python-sqlalchemy-doc/html", ...SPHINX },
  { name: "python3.11-doc", folder: "doc/python3.11/html", ...SPHINX },
  { name: "shorewall-doc", folder: "doc/shorewall-doc", ...DOCBOOK },
  {
    name: "sqlite3-doc",
    folder: "doc/sqlite3",
    content: "body",
    remove: '.nosearch, p[align="center"] > small',
    headline: ".fancy_title, .nosearch > h2, body > h1, body > h2",
    skip: /^syntax\/|crossref|keyword_index|^(?:requirements|sitemap|doclist|changes)\./,
  },
];

/** No model is trained on these, and no rule is tuned on them. */
export const HELD_OUT: Manual[] = [
  { name: "debian-handbook", folder: "doc/debian-handbook/html/en-US", content: "body > div", remove: "#banner, .toc" },
  {
    name: "exim4-doc-html",
    folder: "doc/exim4-doc-html/spec_html",
    content: "#chapter",
    skip: /^ch\d|_index/,
  },
  { name: "libgtk-4-doc", folder: "doc/libgtk-4-doc/gtk4", content: "#main", remove: ".srclink, .anchor" },
  { name: "mkdocs-doc", folder: "doc/mkdocs/html", content: '[role="main"]', remove: ".headerlink" },
  { name: "nim-doc", folder: "doc/nim/html", content: "h1.title, #content", remove: ".link-seesrc, .pragmadots" },
  { name: "ntpsec-doc", folder: "doc/ntpsec-doc/html", ...ASCIIDOC },
  { name: "python-django-doc", folder: "doc/python-django-doc/html", ...SPHINX },
  {
    name: "racket-doc",
    folder: "doc/racket/guide",
    content: "div.main",
    remove: ".navsettop, .navsetbottom, .versionbox, .toclink, .toptoclink",
    code: "pre, .SCodeFlow",
  },
  {
    name: "tomcat10-docs",
    folder: "tomcat10-docs/docs",
    content: "#content",
    remove: "#Table_of_Contents, #Table_of_Contents + div",
    skip: /api\/|^changelog/,
  },
  { name: "wireshark-doc", folder: "doc/wireshark/wsug_html_chunked", ...DOCBOOK },
];
