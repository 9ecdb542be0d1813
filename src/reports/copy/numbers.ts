export * from "../../crawl/pages/numbered-elements.ts";
