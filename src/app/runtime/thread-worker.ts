// What a task's thread runs.
import { deserialize } from "node:v8";
import type { MessagePort } from "node:worker_threads";
import { setClock } from "../../core/clock.ts";
import type { PluginModule } from "../../core/plugins.ts";
import { reloadPlugins } from "../../spider/load-plugins.ts";
import { buildSpider, type Recipe, type Spider } from "../../spider/spider.ts";
import { callsOver, packEnding, servicesThrough } from "./thread-port.ts";
import { loadTask, type TaskName } from "./thread-tasks.ts";

/** All that another thread needs to build the same spider. */
export interface PlainSpider {
  name: string;
  recipe: Recipe;
  root: string | undefined;
  plugins: PluginModule[];
}

export interface ThreadOrder {
  name: TaskName;
  /** The task's input without its spider, serialized. */
  input: Uint8Array;
  spider: PlainSpider | undefined;
  /** The main thread's `now()`, which a simulation may have set. */
  now: number;
  port: MessagePort;
}

async function rebuild({ name, recipe: [definition, options], root, plugins }: PlainSpider): Promise<Spider> {
  return { ...buildSpider(definition, { ...options, root, plugins: await reloadPlugins(plugins) }), name };
}

export default async function runOrder({ name, input, spider, now, port }: ThreadOrder): Promise<Uint8Array> {
  const clockLead = now - Date.now();
  setClock(() => Date.now() + clockLead);
  const callMainThread = callsOver(port);
  const unanswered = new Set<Promise<unknown>>();
  const services = servicesThrough((path, args) => {
    const answer = callMainThread(path, args).finally(() => unanswered.delete(answer));
    unanswered.add(answer);
    return answer;
  });
  const ending = await packEnding(async () => {
    const task = await loadTask(name);
    return task({ ...deserialize(input), spider: spider && (await rebuild(spider)) }, services);
  });
  // The ending travels by another port, and must not overtake the task's last lines of log.
  await Promise.allSettled(unanswered);
  return ending;
}
