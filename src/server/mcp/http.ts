// MCP over streamable HTTP. The token, Host and Origin have been checked before a request gets here.
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { HttpApp, Serving } from "../parts.ts";
import { mcpServerFactory } from "./mcp-server.ts";

export async function addMcp(app: HttpApp, serving: Serving): Promise<void> {
  const handler = createMcpHandler(mcpServerFactory(serving), {
    onerror: (error) => serving.log("debug", `MCP: ${error.message}`),
    // The tools never change, and a stream that waits for that would hold up a stop.
    maxSubscriptions: 0,
  });
  app.all("/mcp", (context) => handler.fetch(context.req.raw));
}
