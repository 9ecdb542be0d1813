import { parse } from "yaml";
import { writeSpider } from "../../src/app/index.ts";
import { workspace } from "./workspace.ts";

/** Without auto-throttle's slow start. */
export const QUICK = { AUTOTHROTTLE_ENABLED: false };

/** Writes a spider named "test" for the URL, in a workspace of its own. */
export async function newSpider(url, input = {}) {
  const space = workspace();
  const written = await space.run(writeSpider, { url, name: "test", settings: QUICK, ...input });
  return { ...written, space, file: space.write("test.yaml", written.text), spider: parse(written.text) };
}

/** The same, with the items that its first crawl stores. */
export async function newSpiderCrawled(url, input = {}) {
  const written = await newSpider(url, input);
  await written.space.crawl(written.file);
  return { ...written, items: await written.space.items() };
}
