// What is kept lasts as long as the tab, since a token or a draft can be a secret. A browser may refuse to keep it.

export function recall(name: string): string | undefined {
  try {
    return sessionStorage.getItem(name) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it was kept. */
export function keep(name: string, text: string): boolean {
  try {
    // An earlier text must not come back in place of one that does not fit.
    sessionStorage.removeItem(name);
    sessionStorage.setItem(name, text);
    return true;
  } catch {
    return false;
  }
}
