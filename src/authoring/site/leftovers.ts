export { learnLeftovers } from "../fields/leftovers.ts";
