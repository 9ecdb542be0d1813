import { z } from "zod";
import { PAGE_DEFAULTS } from "./defaults.ts";

export const proxyTypeInput = z.string().optional().describe("A proxy's name in the environment, none or auto.");
export const sessionInput = z.string().optional().describe("A saved login to use.");
export const screensInput = z
  .int()
  .min(0)
  .default(PAGE_DEFAULTS.screens)
  .describe("How many screens the picture shows; 0 is all.");
