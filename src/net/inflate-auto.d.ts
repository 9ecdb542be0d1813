// The package has no types of its own.
declare module "inflate-auto" {
  import { Transform } from "node:stream";

  /** zlib's inflation, for deflate data with or without a wrapper. */
  export default class InflateAuto extends Transform {}
}
