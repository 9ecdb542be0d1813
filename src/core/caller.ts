/** What the operator allows to those who call over HTTP or MCP. It is plain data, since it goes to threads and workers. */
export interface CallerRights {
  /** The hosts that may have a private address, as a URL writes them. One with a port, like `wiki:8080`, has only that port. */
  privateHosts: readonly string[];
  /** The ports that the server itself listens on. No request may be steered back to them. */
  ownPorts: readonly number[];
}
