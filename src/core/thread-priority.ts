/** More would starve the threads where other programs keep the cores busy, and pages have time limits. */
const NICE_INCREMENT = 10;

/**
 * Piscina's options for threads that give way to a server's main thread when the cores are all busy.
 * Only on Linux, since macOS would lower the whole process again with each new thread.
 */
export const threadPriority = (givesWay: boolean) => ({
  niceIncrement: givesWay && process.platform === "linux" ? NICE_INCREMENT : 0,
});
