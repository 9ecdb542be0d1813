// Runs inside the browser, from its source text, so it can use nothing from outside its own body.

export interface Flattened {
  html: string;
  /** The document, or a frame whose content belongs in it, has not arrived yet. */
  isLoading: boolean;
}

/**
 * The document's HTML as a reader sees it: with open shadow roots in the place of their hosts' children, and each
 * visible frame of the same origin followed by its content. `url` is the address that the HTML will be read under.
 */
export function flatten(url: string): Flattened {
  const VOID =
    /^(?:area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr)$/;
  /** The browser writes what these hold, which is not ordinary text. */
  const VERBATIM = /^(?:script|style|template|noscript|noframes|noembed|iframe|xmp|plaintext)$/;
  const ADDRESS = /^(?:href|src|poster|data|data-(?:src|lazy-src|original|lazy|url))$/;
  const SOURCE_SET_URL = /(^\s*|,\s+|\d[wx],)([^\s,]\S*)/g;
  const ENTITIES: Record<string, string> = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\u00a0": "&nbsp;",
  };
  /** Trackers and helpers hide in frames of a pixel or none. */
  const MIN_FRAME_PIXELS = 2;

  const pieces: string[] = [];
  let isLoading = document.readyState === "loading";

  const escaped = (text: string, signs: RegExp) => text.replace(signs, (sign) => ENTITIES[sign] ?? sign);
  const attribute = (name: string, value: string) => ` ${name}="${escaped(value, /[&<>"\u00a0]/g)}"`;
  const resolved = (reference: string, base: string) =>
    URL.canParse(reference, base) ? new URL(reference, base).href : reference;

  /** A frame's addresses are relative to the frame, which the HTML no longer shows. */
  function attributeValue(element: Element, name: string): string {
    const value = element.getAttribute(name) ?? "";
    if (element.ownerDocument === document || value === "" || value.startsWith("#")) return value;
    // The browser also knows the encoding of a link's query.
    const { href } = element as HTMLAnchorElement;
    if (name === "href" && typeof href === "string") return href;
    if (name.endsWith("srcset"))
      return value.replace(SOURCE_SET_URL, (_whole, before, address) => before + resolved(address, element.baseURI));
    return ADDRESS.test(name) ? resolved(value, element.baseURI) : value;
  }

  /** After `pushState` or a form's POST, links are relative to another address than `url`. */
  function baseTag(): string {
    const written = resolved(document.querySelector("base[href]")?.getAttribute("href") ?? "", url);
    const isSamePath = resolved("?", written) === resolved("?", document.baseURI);
    return isSamePath ? "" : `<base${attribute("href", document.baseURI)}>`;
  }

  /** A parser would drop the frames' content from a `frameset`. */
  function tagOf(element: Element): string {
    const name = element.prefix ? `${element.prefix}:${element.localName}` : element.localName;
    if (name !== "frameset") return name;
    return element === document.body ? "body" : "div";
  }

  function shownChildren(element: Element): Iterable<Node> {
    const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
    if (assigned?.length) return assigned;
    if (!element.shadowRoot) return element.childNodes;
    // No slot need show data that is meant for machines, such as JSON-LD.
    const data = [...element.children].filter((child) => !child.assignedSlot && child.matches("script, meta, link"));
    return [...element.shadowRoot.childNodes, ...data];
  }

  function writeFrame(frame: HTMLIFrameElement): void {
    const { contentDocument: content, contentWindow: view } = frame;
    const isVisible = Math.min(frame.offsetWidth, frame.offsetHeight) >= MIN_FRAME_PIXELS;
    if (!content || view?.origin !== window.origin || !isVisible) return;
    const isAwaited =
      content.URL === "about:blank" && frame.src.startsWith(`${window.origin}/`) && frame.loading !== "lazy";
    isLoading ||= isAwaited || (content.readyState === "loading" && content.URL.startsWith("http"));
    const [navigation] = view.performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isErrorPage = (navigation?.responseStatus ?? 0) >= 400;
    if (!content.body?.hasChildNodes() || isErrorPage || !/html|^text\/plain$/.test(content.contentType)) return;
    pieces.push(`<div${attribute("data-frame", content.URL)}>`);
    writeChildren(content.body);
    pieces.push("</div>");
  }

  /** Each copy of a component repeats its styles, and a frame's scripts would pass for the page's own data. */
  function isLeftOut(element: Element, tag: string): boolean {
    if (tag === "style") return element.getRootNode() !== document;
    return tag === "script" && element.ownerDocument !== document;
  }

  function writeChildren(element: Element): void {
    for (const child of shownChildren(element)) write(child);
  }

  function writeElement(element: Element): void {
    const tag = tagOf(element);
    if (isLeftOut(element, tag)) return;
    const attributes = element.getAttributeNames().map((name) => attribute(name, attributeValue(element, name)));
    pieces.push(`<${tag}${attributes.join("")}>`);
    if (element === document.head) pieces.push(baseTag());
    if (VERBATIM.test(tag)) pieces.push(element.innerHTML);
    else writeChildren(element);
    if (!VOID.test(tag)) pieces.push(`</${tag}>`);
    if (tag === "iframe" || tag === "frame") writeFrame(element as HTMLIFrameElement);
  }

  function write(node: Node): void {
    if (node.nodeType === Node.ELEMENT_NODE) writeElement(node as Element);
    else if (node.nodeType === Node.COMMENT_NODE) pieces.push(`<!--${node.nodeValue}-->`);
    else if (node.nodeType === Node.TEXT_NODE) pieces.push(escaped(node.nodeValue ?? "", /[&<>\u00a0]/g));
  }

  if (document.doctype) pieces.push(new XMLSerializer().serializeToString(document.doctype));
  if (document.documentElement) write(document.documentElement);
  return { html: pieces.join(""), isLoading };
}
