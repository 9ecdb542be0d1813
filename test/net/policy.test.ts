import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanUrl, urlKey } from "../../src/core/urls.ts";
import { mayConnect } from "../../src/net/addresses.ts";
import { HostPaces } from "../../src/net/host-paces.ts";
import { retryAfterMs } from "../../src/net/reply.ts";
import { Throttle } from "../../src/net/throttle.ts";
import { Scope } from "../../src/spider/scope.ts";
import { buildSpider } from "../../src/spider/spider.ts";

test.each(
  "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1".split(
    " ",
  ),
)("%s may be reached only through a host that the user named", (address) => {
  expect([mayConnect("host", address, () => false), mayConnect("host", address, () => true)]).toEqual([false, true]);
});

test.each(["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])("%s is public", (address) => {
  expect(mayConnect("host", address, () => false)).toBe(true);
});

test("a scope holds subdomains, and not hosts that merely end alike", () => {
  const scope = new Scope(["https://www.start.org/"], ["example.com"]);
  expect(
    ["a.example.com", "start.org", "notexample.com", "example.com.other.org"].map((host) => scope.allows(host)),
  ).toEqual([true, true, false, false]);
  expect(["example.com", "start.org", "a.example.com"].map((host) => scope.names(host))).toEqual([true, true, false]);
});

test("a URL's key ignores order, fragment and tracking, and nothing else", () => {
  const parameters = fc.dictionary(fc.stringMatching(/^[a-e]{1,3}$/), fc.stringMatching(/^[a-z0-9]{0,4}$/));
  const property = fc.property(parameters, (query) => {
    const pairs = Object.entries(query).map(([name, value]) => `${name}=${value}`);
    const url = (list) => `https://example.com/p?${list.join("&")}`;
    const key = urlKey(url(pairs));
    expect(urlKey(`${url(["utm_source=x", ...pairs.toReversed(), "fbclid=1"])}#part`)).toBe(key);
    expect(urlKey(cleanUrl(key))).toBe(key);
    expect(urlKey(url([...pairs, "page=2"]))).not.toBe(key);
  });
  fc.assert(property);
});

test("Retry-After is read as seconds, or as a date on the server's clock", () => {
  const wait = (headers) => retryAfterMs({ status: 429, headers }, 0);
  expect(wait({ "retry-after": "2" })).toBe(2000);
  expect(wait({ "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" })).toBe(30_000);
  expect(wait({ "retry-after": "soon" })).toBeUndefined();
});

test("auto-throttle tends to latency over its target, between its floor and its ceiling", () => {
  const delayAfter = (settings, status, latencyMs) => {
    const throttle = new Throttle("example.com", buildSpider({ settings }).settings, new HostPaces(), () => 1);
    for (let count = 0; count < 40; count++) throttle.answered(status, latencyMs);
    throttle.startDelay(0);
    return Math.round(throttle.readyAt);
  };
  expect(delayAfter({}, 200, 400)).toBe(200);
  expect(delayAfter({}, 500, 10)).toBe(1000);
  expect(delayAfter({}, 200, 60_000)).toBe(10_000);
  expect(delayAfter({ DOWNLOAD_DELAY: 2, RANDOMIZE_DOWNLOAD_DELAY: true }, 200, 400)).toBe(3000);
});
