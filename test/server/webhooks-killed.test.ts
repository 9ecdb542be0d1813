import { expect, test } from "vitest";
import { apiIn, apiProcessIn } from "../helpers/api.ts";
import { treeSite, treeSpider } from "../helpers/fleet.ts";
import { eventually, hookOn, upTo } from "../helpers/receiver.ts";
import { serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const KILLS = 10;
const PAGES_BETWEEN_KILLS = 5;
const PAGES = 70;

test("a receiver that fails a third of its calls ends with every change, though the server is killed ten times", async () => {
  const space = workspace();
  const tree = treeSite(PAGES).routes;
  // Once its allowance is used up the site answers nothing, so each kill is sure to fall in mid-crawl.
  let allowance = 0;
  const site = await serve({ ...tree, "*": (request, response) => allowance-- > 0 && tree["*"](request, response) });
  let api = await apiProcessIn(space);
  await api.put("spiders/tree", { definition: treeSpider(site, "tree") });
  const hook = await hookOn(api, { spider: "tree" });
  // Every other server dies between the receiver's handling a message and its own hearing of that.
  let life = 1;
  let unansweredIn = 0;
  hook.answer = (call) => {
    const failed = hook.calls.filter(({ status }) => status === 500).length;
    if (life % 2 === 1) return failed < hook.calls.length / 3 ? 500 : 200;
    call.status = 200;
    unansweredIn = life;
    return new Promise(() => {});
  };
  allowance = PAGES_BETWEEN_KILLS;
  const job = (await api.post("spiders/tree/crawls")).body;

  while (life <= KILLS) {
    await eventually(() => expect(allowance).toBeLessThan(0));
    if (life % 2 === 0) await eventually(() => expect(unansweredIn).toBe(life));
    api.child.kill("SIGKILL");
    await api.done;
    life++;
    allowance = life <= KILLS ? PAGES_BETWEEN_KILLS : Number.POSITIVE_INFINITY;
    api = await (life <= KILLS ? apiProcessIn(space) : apiIn(space));
  }

  await eventually(async () => expect((await api.get(`jobs/${job.id}`)).body.state).toBe("succeeded"));
  await hook.caughtUp(api);
  const stored = space.query("select seq from changes order by seq").map(({ seq }) => seq);
  expect(hook.line()).toEqual([...stored, "crawl.finished"]);
  const paths = hook.changes().map(({ item }) => new URL(item.url).pathname);
  expect(paths.sort()).toEqual(
    upTo(PAGES)
      .map((number) => `/a/${number}`)
      .sort(),
  );
  const bodiesSent = new Set(hook.calls.map(({ id, raw }) => id + raw));
  expect(bodiesSent.size).toBe(hook.messages().length);
  const taken = hook.calls.filter(({ status }) => status === 200);
  expect(taken.length).toBeGreaterThan(bodiesSent.size);
}, 300_000);
