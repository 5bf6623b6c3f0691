import { useLayoutEffect, useRef } from "preact/hooks";
import type { Address } from "./address.ts";

const linksTo = (link: string): HTMLElement[] =>
  [...document.querySelectorAll<HTMLAnchorElement>("main a")].filter(({ hash }) => hash === link);

// The entry of the history that is being left remembers which link was followed.
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest<HTMLAnchorElement>("main a") : null;
  if (link?.hash) history.replaceState({ link: link.hash, index: linksTo(link.hash).indexOf(link) }, "");
});

/** After a step, the focus goes to the heading if it has lost its place. After Back, it returns to the link. */
export function useFocus(address: Address): void {
  const last = useRef(address);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = address;
    if (before === address) return;
    const heading = document.querySelector<HTMLElement>("h1");
    if (before.page !== address.page || document.activeElement === document.body) {
      heading?.focus({ preventScroll: true });
      if (!history.state) scrollTo(0, 0);
    }
    if (!history.state) return;
    const { link, index } = history.state;
    const restore = (): void => {
      const [found, hasMovedOn] = [linksTo(link)[index], document.activeElement !== heading];
      if (found && !hasMovedOn) found.focus();
      if (found || hasMovedOn) observer.disconnect();
    };
    // The link may come with an answer that is still on its way.
    const observer = new MutationObserver(restore);
    observer.observe(document.body, { childList: true, subtree: true });
    restore();
    return () => observer.disconnect();
  }, [address]);
}
