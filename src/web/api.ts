import { type Context, createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";

const TIMEOUT_SECONDS = 15;

export interface Session {
  /** What the user has entered, or nothing. */
  readonly token: string;
  /** Changes when everything is to be asked again. */
  readonly attempt: number;
  askAgain(): void;
  noteRefusal(): void;
}

export const Session: Context<Session> = createContext({ token: "", attempt: 0, askAgain() {}, noteRefusal() {} });

/** The service refused. A policy that does not load comes with its place. */
export class Refusal extends Error {
  readonly isOfToken: boolean;
  readonly place: {
    readonly file?: string;
    readonly line?: number;
    readonly column?: number;
    readonly endColumn?: number;
  };

  constructor(status: number, problem: Refusal["place"] & { detail?: string } = {}) {
    super(problem.detail ?? `The service answered ${status}.`);
    this.isOfToken = status === 401 || status === 403;
    this.place = problem;
  }
}

/** With neither a value nor an error, the answer is on its way. */
export interface Answer<T> {
  readonly value?: T | undefined;
  readonly error?: Error | undefined;
  /** The answer to the question before this one, while that is so. */
  readonly outdated?: Answer<T> | undefined;
}

interface Options {
  readonly body?: FormData;
  /** Milliseconds to wait for a further change. */
  readonly delay?: number;
  /** Milliseconds after which an answer is renewed. */
  readonly every?: number;
}

async function call<T>(path: string, token: string, body: FormData | undefined, stop: AbortSignal): Promise<T> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]);
  const response = await fetch(path, { method: body ? "POST" : "GET", body, headers, signal }).catch(() => undefined);
  const content = await response?.json().catch(() => undefined);
  if (signal.aborted) throw new Error(`The service did not answer within ${TIMEOUT_SECONDS} seconds.`);
  if (!response) throw new Error("The service cannot be reached.");
  if (!response.ok) throw new Refusal(response.status, content ?? undefined);
  if (!content) throw new Error("The answer is not kubeverdict's. A proxy may want you to sign in again.");
  return content;
}

/** The one way to load data. It never gives the answer to one question as that to another. */
export function useService<T>(path: string, { body, delay = 0, every }: Options = {}): Answer<T> {
  const { token, attempt, noteRefusal } = useContext(Session);
  const question = useMemo(() => ({}), [path, body, token, attempt]);
  const [last, setLast] = useState<{ question: object; answer: Answer<T> }>();
  useEffect(() => {
    const stopper = new AbortController();
    const ask = async (): Promise<void> => {
      const answer: Answer<T> = await call<T>(path, token, body, stopper.signal).then(
        (value) => ({ value }),
        (error) => ({ error }),
      );
      if (stopper.signal.aborted) return;
      setLast({ question, answer });
      if (answer.error instanceof Refusal && answer.error.isOfToken) noteRefusal();
      else if (every) timer = setTimeout(ask, every);
    };
    let timer = setTimeout(ask, delay);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [question]);
  return last?.question === question ? last.answer : { outdated: last?.answer };
}

/** A path with names in it, which come from the address and so can be anything. */
export const route = (parts: TemplateStringsArray, ...names: (string | number)[]): string =>
  String.raw({ raw: parts }, ...names.map(encodeURIComponent));
