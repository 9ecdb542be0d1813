// What goes into the verdict on a page, and what comes out.
import type { Attempt, JsonObject } from "../../core/article.ts";
import type { ItemValues, RowItem } from "../../core/item.ts";
import type { LeftOut } from "../../core/left-out.ts";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import type { RenderedPage } from "../../extract/chain.ts";
import type { AjaxCall, AjaxReplies } from "../../extract/fields/ajax.ts";
import type { ModelAnswer } from "../../extract/readerlm/answer.ts";
import type { Page } from "../../html/page.ts";
import type { Route } from "../../spider/routing.ts";
import type { JsonReply } from "./json-reply.ts";
import type { NextRequest } from "./paging.ts";

/** What earlier readings of the page asked for, and how far the chain had come. */
export interface Resumption {
  attempts?: Attempt[] | undefined;
  answer?: ModelAnswer | undefined;
  replies?: AjaxReplies | undefined;
  /** The pages on which an article goes on. */
  laterPages?: { url: string; html: string }[] | undefined;
}

/** What must be fetched before the page is read again: a rendering, a model's answer, AJAX replies, or later pages. */
export type IoRequest = (
  | { next: "render"; needsSelector: boolean }
  | { next: "ask"; prompt: string }
  | { next: "call"; calls: AjaxCall[] }
  | { next: "read on"; url: string }
) & { attempts?: Attempt[] };

export interface PageVerdict {
  outcome: Outcome;
  reason?: Reason | undefined;
  item?: ItemValues | undefined;
  /** In the place of `item`, from a callback with `rows`. Two may have one key. Empty if the page is known to have none. */
  rowItems?: RowItem[] | undefined;
  /** The listing has rows, or a next page, that could not be read. `reason` says why. */
  isPartial?: boolean | undefined;
  nextPage?: NextRequest | undefined;
  /** Only for an article. */
  leftOut?: LeftOut | undefined;
  attempts?: Attempt[] | undefined;
  asksForPassword?: boolean | undefined;
  /** The pages that a listing's rows lead to. */
  rows?: { url: string; row: JsonObject; callback: string }[];
}

/** A page as it was fetched and rendered, with what has been learned of it so far. */
export interface ParsedPage extends Resumption {
  url: string;
  fetched: Page;
  rendered: RenderedPage | undefined;
  /** A limit on scrolls or clicks ended the rendering while the page still grew. */
  mayHaveMore: boolean;
  /** It has not been rendered, and the spider allows that. */
  mayRender: boolean;
  /** Where the article goes on. */
  nextUrl: string | undefined;
  route: Route;
  linkHeader?: string | undefined;
  /** Only for a callback that reads JSON. */
  jsonReply: JsonReply | undefined;
}

/** An application's shell may still carry its data, so it is the one wall that does not rule out an item. */
export const rulesOutItem = (wall: Reason | undefined) => wall !== undefined && wall.code !== "app_shell";

/** Running a bot check's script would be an attempt to get past it. */
export const mayRenderPast = (wall: Reason | undefined) => wall?.code !== "bot_check";
