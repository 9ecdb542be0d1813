export { SiteTemplate as Frame } from "./site-template.ts";
