import { z } from "zod";
import { useCase } from "../runtime/use-case.ts";

/** For a server: until the signal fires, no commit keeps the event loop waiting for the disk. */
export const keepLogShort = useCase({ input: z.object({}), output: z.null() }, async (runtime, _input, { signal }) => {
  await (await runtime.store()).keepLogShort(signal);
  return null;
});
