import { type Context, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

/** The token that the user has entered, or nothing. */
export const Token: Context<string> = createContext("");

/** The service refused. A policy that does not load comes with its place. */
export class Refusal extends Error {
  readonly status: number;
  readonly place: {
    readonly file?: string;
    readonly line?: number;
    readonly column?: number;
    readonly endColumn?: number;
  };

  constructor(status: number, problem: Refusal["place"] & { detail?: string }) {
    super(problem.detail ?? `The service answered ${status}.`);
    this.status = status;
    this.place = problem;
  }
}

export interface Answer<T> {
  readonly value?: T | undefined;
  readonly error?: Error | undefined;
  readonly isPending?: boolean;
}

async function call<T>(path: string, token: string, body: FormData | undefined, signal: AbortSignal): Promise<T> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", body, headers, signal }).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  const content = await response.json().catch(() => ({}));
  if (response.ok) return content;
  throw new Refusal(response.status, content);
}

/** Asks the service whenever the question changes. The last answer stays until the next is there. */
export function useService<T>(path: string | undefined, body?: FormData, delay = 0): Answer<T> {
  const token = useContext(Token);
  const [answer, setAnswer] = useState<Answer<T>>({ isPending: true });
  useEffect(() => {
    if (path === undefined) return setAnswer({});
    const stopper = new AbortController();
    const settle = (next: Answer<T>): void => void (stopper.signal.aborted || setAnswer(next));
    const ask = (): Promise<void> =>
      call<T>(path, token, body, stopper.signal).then(
        (value) => settle({ value }),
        (error) => settle({ error }),
      );
    const timer = setTimeout(ask, delay);
    setAnswer((last) => ({ ...last, isPending: true }));
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [path, body, token, delay]);
  return answer;
}
