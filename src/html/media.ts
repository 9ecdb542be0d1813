import type { Element } from "domhandler";
import { findFirst, parentElement } from "./tree.ts";

/** Lazy loaders keep the real address in one of these, and a placeholder in `src`. */
const ADDRESS_ATTRIBUTES = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-url", "src"];
const SOURCE_SET_ATTRIBUTES = ["data-srcset", "data-lazy-srcset", "srcset"];

const VIDEO_PLAYERS =
  /^(?:https?:)?\/\/(?:[\w-]+\.)*(youtube|youtube-nocookie|youtu|vimeo|dailymotion|twitch|wistia|brightcove|jwplayer|rumble|bilibili)\.(?:com|be|tv|net)\//i;

function isAddress(value: string | undefined): value is string {
  return value !== undefined && value.trim() !== "" && !/^\s*(?:data|about|blob):/i.test(value);
}

function firstOfSourceSet(element: Element | undefined): string | undefined {
  const set = SOURCE_SET_ATTRIBUTES.map((name) => element?.attribs[name]).find(isAddress);
  return set?.trim().split(/\s/, 1)[0]?.replace(/,$/, "");
}

export function imageAddress(image: Element): string | undefined {
  const { attribs } = image;
  if (attribs.width === "1" || attribs.height === "1") return undefined;
  if (image.name === "object") return attribs.type?.startsWith("image/") ? [attribs.data].find(isAddress) : undefined;
  const picture = parentElement(image);
  return (
    ADDRESS_ATTRIBUTES.map((name) => attribs[name]).find(isAddress) ??
    firstOfSourceSet(image) ??
    (picture?.name === "picture" ? firstOfSourceSet(findFirst(picture, ({ name }) => name === "source")) : undefined)
  );
}

/** For `video`, `iframe` and `embed`. `type` is a file's media type, or the player's name. */
export function videoOf(element: Element): { src: string; type: string } | undefined {
  const holder = element.name === "video" ? (findFirst(element, ({ name }) => name === "source") ?? element) : element;
  const src = [element.attribs["data-src"], element.attribs.src, holder.attribs.src].find(isAddress);
  if (src === undefined) return undefined;
  if (element.name === "video") return { src, type: holder.attribs.type ?? "video" };
  const player = VIDEO_PLAYERS.exec(src.trim())?.[1]?.toLowerCase();
  return player === undefined ? undefined : { src, type: player.startsWith("youtu") ? "youtube" : player };
}
