// The style sheets, images and fonts of a page's copy. They are written into it as `data:` addresses, so the browser
// makes no request for them, no route serves a site's bytes, and an SVG is only ever an image, in which nothing runs.
import type { Element } from "domhandler";
import { webUrl } from "../../core/urls.ts";
import { decodeAs, htmlEncoding } from "../../html/decode.ts";
import { imageAddress } from "../../html/media.ts";
import type { Page } from "../../html/page.ts";
import { closest, firstText } from "../../html/tree.ts";
import { type Reference, referencesIn, rewriteCss } from "./css.ts";

export type FileKind = "sheet" | "image" | "font";

/** `url` is the address after redirects, and `type` one that is allowed for its kind. */
export interface FetchedFile {
  url: string;
  type: string;
  charset: string | null;
  body: Uint8Array;
}

export type FetchFile = (url: string, kind: FileKind) => Promise<FetchedFile | { failure: string }>;

/** How many of one kind the page names, how many of those the copy lacks, and why it lacks the first. */
export interface FileCount {
  total: number;
  missing: number;
  cause: string | undefined;
}

const MAX_SHEETS = 40;
const MAX_IMPORT_DEPTH = 4;
const MAX_IMAGES = 60;
/** A style sheet names many images and fonts that the page does not use. */
const MAX_BACKGROUNDS = 20;
const MAX_FONTS = 6;
/** Each use of a file counts, since each is written out. */
const MAX_EMBEDDED_CHARS = 16 * 1024 * 1024;

const FONT = /\.woff2(?:$|\?)/i;
const OLDER_FONT = /\.(?:woff|ttf|otf|eot)(?:$|\?)|font.*\.svg/i;

interface Sheet {
  css: string;
  /** What its addresses count from. */
  base: string | null;
}

function isSheetLink({ name, attribs }: Element): boolean {
  const relations = (attribs.rel ?? "").toLowerCase().split(/\s+/);
  // A script turns a preloaded sheet on.
  const isSheet = relations.includes("stylesheet") || (relations.includes("preload") && attribs.as === "style");
  return name === "link" && isSheet && !relations.includes("alternate") && attribs.disabled === undefined;
}

/** A sheet for print that has an `onload` is for the screen too once its script has run. */
const mediaOf = ({ attribs }: Element) => (attribs.onload === undefined ? attribs.media : undefined);

const isInTemplate = (element: Element) => closest(element, ({ name }) => name === "template") !== undefined;

function absolute(address: string | undefined, base: string | null): string | undefined {
  const url = address?.trim() ? webUrl(address.trim(), base) : undefined;
  return url?.href.split("#")[0];
}

function pictureAddress(element: Element): string | undefined {
  if (element.name === "video") return element.attribs.poster;
  return element.name === "img" || element.name === "object" ? imageAddress(element) : undefined;
}

function textOf({ body, charset }: FetchedFile): string {
  return decodeAs(body, htmlEncoding(body.subarray(0, "BOM".length), charset));
}

const dataAddress = (type: string, body: Uint8Array | string) =>
  `data:${type};base64,${Buffer.from(body).toString("base64")}`;

export class PageFiles {
  readonly #page: Page;
  readonly #fetchFile: FetchFile;
  readonly #sheetElements: Element[];
  /** Each of these has undefined for a file that is wanted and missing. */
  readonly #sheets = new Map<string, Sheet | undefined>();
  readonly #files = new Map<string, FetchedFile | undefined>();
  readonly #pictures = new Set<string>();
  readonly #causes = new Map<string, string>();
  #room = MAX_EMBEDDED_CHARS;

  constructor(page: Page, fetchFile: FetchFile) {
    this.#page = page;
    this.#fetchFile = fetchFile;
    this.#sheetElements = page.elements.filter(
      (element) => (element.name === "style" || isSheetLink(element)) && !isInTemplate(element),
    );
  }

  /** The sheets come first, since the time or the bytes may run out. */
  async fetch(): Promise<void> {
    const { base, elements } = this.#page;
    const styles = this.#sheetElements.filter(({ name }) => name === "style").map(firstText);
    const own = [...elements.flatMap(({ attribs }) => attribs.style ?? []), ...styles].map((css) => ({ css, base }));
    const linked = this.#sheetElements.flatMap(({ attribs }) => absolute(attribs.href, base) ?? []);
    await this.#fetchSheets([...linked, ...addressesIn(own, "import")], 0);

    for (const element of elements) {
      const url = absolute(pictureAddress(element), base);
      if (url && !isInTemplate(element)) this.#pictures.add(url);
    }
    const named = addressesIn([...own, ...[...this.#sheets.values()].flatMap((sheet) => sheet ?? [])], "file");
    const backgrounds = named.filter((url) => !FONT.test(url) && !OLDER_FONT.test(url) && !this.#pictures.has(url));
    const fonts = named.filter((url) => FONT.test(url));
    await Promise.all([
      ...[...this.#pictures].slice(0, MAX_IMAGES).map((url) => this.#fetchOther(url, "image")),
      ...backgrounds.slice(0, MAX_BACKGROUNDS).map((url) => this.#fetchOther(url, "image")),
      ...fonts.slice(0, MAX_FONTS).map((url) => this.#fetchOther(url, "font")),
    ]);
  }

  /** The page's sheets in their order, whether it links to them or holds them. */
  writeSheets(): { css: string; media: string | undefined }[] {
    const { base } = this.#page;
    return this.#sheetElements.flatMap((element) => {
      const url = absolute(element.attribs.href, base);
      const css = element.name === "style" ? this.rewrite(firstText(element)) : url && this.#writeSheet(url, []);
      return css ? { css, media: mediaOf(element) } : [];
    });
  }

  /** For CSS that stands in the page. `importers` are the sheets that led to it. */
  rewrite(css: string, base = this.#page.base, importers: readonly string[] = []): string {
    return rewriteCss(css, ({ kind, address }) => {
      const url = absolute(address, base);
      if (url === undefined) return undefined;
      if (kind === "file") return this.#writeFile(url);
      return dataAddress("text/css;charset=utf-8", this.#writeSheet(url, importers) ?? "");
    });
  }

  pictureOf(element: Element): string | undefined {
    const url = absolute(pictureAddress(element), this.#page.base);
    if (url !== undefined) return this.#writeFile(url);
    return /^data:image\//i.test(element.attribs.src ?? "") ? element.attribs.src : undefined;
  }

  /** These two are complete once the copy has been written. */
  get sheetCount(): FileCount {
    return this.#count([...this.#sheets.keys()], this.#sheets, `a copy takes at most ${MAX_SHEETS}`);
  }

  get pictureCount(): FileCount {
    return this.#count([...this.#pictures], this.#files, `a copy takes at most ${MAX_IMAGES}`);
  }

  #count(urls: string[], fetched: ReadonlyMap<string, unknown>, pastLimit: string): FileCount {
    const missing = urls.filter((url) => !fetched.get(url) || this.#causes.has(url));
    const [first] = missing;
    return { total: urls.length, missing: missing.length, cause: first && (this.#causes.get(first) ?? pastLimit) };
  }

  async #get(url: string, kind: FileKind): Promise<FetchedFile | undefined> {
    const file = await this.#fetchFile(url, kind);
    if (!("failure" in file)) return file;
    this.#causes.set(url, file.failure);
    return undefined;
  }

  async #fetchOther(url: string, kind: FileKind): Promise<void> {
    this.#files.set(url, await this.#get(url, kind));
  }

  async #fetchSheets(urls: readonly string[], depth: number): Promise<void> {
    const fetchOne = async (url: string) => {
      if (this.#sheets.has(url)) return;
      this.#sheets.set(url, undefined);
      if (this.#sheets.size > MAX_SHEETS) return;
      if (depth > MAX_IMPORT_DEPTH) return void this.#causes.set(url, "it is imported through too many others");
      const file = await this.#get(url, "sheet");
      if (!file) return;
      const sheet = { css: textOf(file), base: file.url };
      this.#sheets.set(url, sheet);
      await this.#fetchSheets(addressesIn([sheet], "import"), depth + 1);
    };
    await Promise.all(urls.map(fetchOne));
  }

  #takeRoom(url: string, chars: number): boolean {
    if (chars > this.#room) {
      this.#causes.set(url, "the copy would be too large");
      return false;
    }
    this.#room -= chars;
    return true;
  }

  #writeSheet(url: string, importers: readonly string[]): string | undefined {
    const sheet = this.#sheets.get(url);
    if (!sheet || importers.includes(url) || importers.length > MAX_IMPORT_DEPTH) return undefined;
    return this.#takeRoom(url, sheet.css.length) ? this.rewrite(sheet.css, sheet.base, [...importers, url]) : undefined;
  }

  #writeFile(url: string): string | undefined {
    const file = this.#files.get(url);
    const fits = file && this.#takeRoom(url, Math.ceil((file.body.length * 4) / 3));
    return fits ? dataAddress(file.type, file.body) : undefined;
  }
}

function addressesIn(sheets: readonly Sheet[], kind: Reference["kind"]): string[] {
  const inSheet = ({ css, base }: Sheet) =>
    referencesIn(css).flatMap((reference) => (reference.kind === kind && absolute(reference.address, base)) || []);
  return [...new Set(sheets.flatMap(inSheet))];
}
