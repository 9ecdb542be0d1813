// Crawls a site behind OAuth 2 (the client credentials grant), whose tokens expire too soon to put one in a spider file.
//
//   OAUTH_SITE=https://wiki.example.com OAUTH_TOKEN_URL=https://login.example.com/token \
//   OAUTH_CLIENT_ID=… OAUTH_CLIENT_SECRET=… SCRAPAI_PLUGINS=./oauth.mjs scrapai crawl wiki

/** A token is renewed this long before it expires, so that it does not expire on the way. */
const MARGIN_SECONDS = 30;
const DEFAULT_LIFE_SECONDS = 300;
const TOKEN_TIMEOUT_MS = 20_000;

/** @param {string} name */
function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

// Read as the plugin loads, so that a missing variable stops the command rather than failing every page.
const site = new URL(required("OAUTH_SITE")).origin;
const tokenUrl = required("OAUTH_TOKEN_URL");
const client = { client_id: required("OAUTH_CLIENT_ID"), client_secret: required("OAUTH_CLIENT_SECRET") };

let token = { value: "", renewAt: 0 };
/** @type {Promise<void> | undefined} Many requests are under way at once, and they share one renewal. */
let renewal;

async function renew() {
  const body = new URLSearchParams({ grant_type: "client_credentials", ...client });
  const response = await fetch(tokenUrl, { method: "POST", body, signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${tokenUrl} answered ${response.status}`);
  const { access_token, expires_in = DEFAULT_LIFE_SECONDS } = await response.json();
  if (!access_token) throw new Error(`${tokenUrl} gave no access_token`);
  token = { value: access_token, renewAt: Date.now() + (expires_in - MARGIN_SECONDS) * 1000 };
}

/** @type {import("scrapai").Plugin} */
export default {
  async onRequest({ url, headers }) {
    // Hooks see the requests of every spider, and the token is for one site.
    if (new URL(url).origin !== site) return undefined;
    if (Date.now() >= token.renewAt) {
      renewal ??= renew().finally(() => {
        renewal = undefined;
      });
      await renewal;
    }
    return { headers: { ...headers, authorization: `Bearer ${token.value}` } };
  },
};
