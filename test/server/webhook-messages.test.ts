import fc from "fast-check";
import { expect, test } from "vitest";
import { changesMessage } from "../../src/app/webhooks/messages.ts";
import { backOffMs } from "../../src/net/webhooks/back-off.ts";

const content = fc
  .tuple(fc.constantFrom("a", "é", "😀", '"', "\u0000", "\ud83d", "\\"), fc.nat(1200))
  .map(([letter, count]) => letter.repeat(count));

test("messages stay within max_bytes, and together hold each change once, whole unless it is marked", () => {
  const property = fc.property(
    fc.array(content, { minLength: 1 }),
    fc.integer({ min: 400, max: 4000 }),
    (contents, maxBytes) => {
      const webhook = { id: 1, project: "café", maxBytes };
      const at = "2025-06-01T06:00:00.000Z";
      const changes = contents.map((text, index) => ({
        seq: index + 1,
        at,
        item: { id: index, content: text },
        too_large: false,
      }));
      const feedEnd = changes.length + 5;
      const received = [];
      for (let cursor = 0; cursor < feedEnd; ) {
        const { body, through } = changesMessage(webhook, changes.slice(cursor), feedEnd);
        expect(Buffer.byteLength(body)).toBeLessThanOrEqual(maxBytes);
        received.push(...JSON.parse(body).data.changes);
        cursor = through;
      }
      const expected = changes.map((change, index) => {
        const { id, content } = change.item;
        if (!received[index]?.too_large) return { ...change, item: { id, content: content.toWellFormed() } };
        expect(Buffer.byteLength(JSON.stringify(change))).toBeGreaterThan(maxBytes - 150);
        return { ...change, item: { id }, too_large: true };
      });
      expect(received).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 100 });
});

test("the wait doubles up to ten minutes, and a receiver may ask for up to an hour", () => {
  expect([1, 2, 3, 12, 13, 5000].map((failures) => backOffMs(failures, {}))).toEqual([
    250, 500, 1000, 512_000, 600_000, 600_000,
  ]);
  expect([0, 5000, 1e12].map((retryAfterMs) => backOffMs(1, { retryAfterMs }))).toEqual([250, 5000, 3_600_000]);
});
