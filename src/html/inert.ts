import type { Element } from "domhandler";
import { closest } from "./tree.ts";

/** With `shadowrootmode`, a browser shows the template's content as its parent's shadow root. */
const isScriptsTemplate = ({ name, attribs }: Element) => name === "template" && attribs.shadowrootmode === undefined;

/** Whether the element is only a pattern for a script to copy, such as `<a href="/posts/{{id}}">` in a `<template>`. */
export function isInert(element: Element): boolean {
  return closest(element, isScriptsTemplate) !== undefined;
}
