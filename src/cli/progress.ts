/** A short run shows nothing. */
const QUIET_FOR = 500;

/** Shows what a long step is doing, on a terminal only. */
export async function withProgress<T>(text: string, work: (say: (text: string) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.CI) return work(() => {});
  const { default: createSpinner } = await import("yocto-spinner");
  const spinner = createSpinner({ text });
  const timer = setTimeout(() => spinner.start(), QUIET_FOR);
  try {
    return await work((next) => {
      spinner.text = next;
    });
  } finally {
    clearTimeout(timer);
    spinner.stop();
  }
}
