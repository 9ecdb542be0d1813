import { z } from "zod";
import { ScrapaiError } from "../../core/errors.ts";
import { netOptions } from "../../net/options.ts";
import { openLoginWindow } from "../../render/login-window.ts";
import { buildSpider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { loginPath, writeLogin } from "../runtime/login-files.ts";
import { machineFor, proxySettings } from "../runtime/machine.ts";
import { stream } from "../runtime/use-case.ts";
import { proxyTypeInput } from "./inputs.ts";
import { describeSession, sessionName, sessionOutput } from "./sessions.ts";

const input = z.object({
  name: sessionName,
  url: httpUrl.describe("The site's login page."),
  headless: z.boolean().default(false).describe("Show no window, for a link that logs in by itself."),
  proxyType: proxyTypeInput,
});

const output = z.discriminatedUnion("step", [
  z.object({ step: z.literal("open") }),
  z.object({ step: z.literal("saved"), session: sessionOutput }),
]);

/** Gives `open` once the browser shows the page. Ask for the next value when the user has logged in: that saves it. */
export const logIn = stream({ input, output }, async function* (runtime, { name, url, headless, proxyType }, { log }) {
  // A bad name must be refused before the user has typed a password.
  loginPath(name, runtime);
  const spider = buildSpider({ settings: proxySettings(proxyType) }, { startUrls: [url] });
  const machine = machineFor(runtime, spider);
  const window = await openLoginWindow({ url, headless }, machine, netOptions(spider, machine), log);
  try {
    yield { step: "open" } as const;
    const login = await window.save();
    if (login.cookies.length + login.origins.length === 0)
      throw new ScrapaiError(
        "not_logged_in",
        "the site set no cookie and stored nothing, so there is no login to save.",
      );
    await writeLogin(name, login, runtime);
  } finally {
    await window.close();
  }
  yield { step: "saved", session: describeSession(name, runtime) } as const;
});
