// The CLI's help reads these, so this file imports nothing.
export const SERVER_DEFAULTS = { host: "127.0.0.1", port: 8400, jobs: 4 };
