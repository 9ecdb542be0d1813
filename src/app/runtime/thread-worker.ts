// What a task's thread runs.
import { deserialize } from "node:v8";
import type { MessagePort } from "node:worker_threads";
import { setClock } from "../../core/clock.ts";
import { type SpiderParcel, unpackSpider } from "../../spider/parcel.ts";
import { callsOver, packEnding, servicesThrough } from "./thread-port.ts";
import { loadTask, type TaskName } from "./thread-tasks.ts";

export interface ThreadOrder {
  name: TaskName;
  /** The task's input without its spider, serialized. */
  input: Uint8Array;
  /** Its parcel has all the plugins, since a task may run their hooks too. */
  spider: (SpiderParcel & { name: string }) | undefined;
  /** The main thread's `now()`, which a simulation may have set. */
  now: number;
  port: MessagePort;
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
    const rebuilt = spider && { ...(await unpackSpider(spider)), name: spider.name };
    return task({ ...deserialize(input), spider: rebuilt }, services);
  });
  // The ending travels by another port, and must not overtake the task's last lines of log.
  await Promise.allSettled(unanswered);
  return ending;
}
