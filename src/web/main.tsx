import { type JSX, render, type TargetedSubmitEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Reference } from "../engine/testing/reference.ts";
import { Token, useService } from "./api.ts";
import { Decisions } from "./decisions.tsx";
import { Failure } from "./parts.tsx";
import { Playground } from "./playground.tsx";
import { Profiles } from "./profiles.tsx";
import { Rules } from "./rules.tsx";

const PAGES = ["playground", "rules", "profiles", "decisions"];

/** `#rules/runnable/probe-port` is the page `rules`, and the rest. */
function useRoute(): [page: string, rest: string] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const [page = "", ...rest] = hash.slice(1).split("/");
  return [PAGES.includes(page) ? page : "playground", rest.join("/")];
}

function TokenForm({ token, onChange }: { token: string; onChange(token: string): void }): JSX.Element {
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onChange(String(new FormData(event.currentTarget).get("token") ?? "").trim());
  };
  return (
    <form class="row" onSubmit={submit}>
      {token === "" && (
        <input
          name="token"
          type="password"
          aria-label="Token"
          placeholder="Token"
          autocomplete="off"
          pattern="[ -~]*"
        />
      )}
      <button type="submit">{token === "" ? "Use token" : "Forget token"}</button>
    </form>
  );
}

function Pages({ page, rest, hasToken }: { page: string; rest: string; hasToken: boolean }): JSX.Element {
  const { value: reference, error } = useService<Reference>("rules.json");
  const isStored = page === "profiles" || page === "decisions";
  return (
    <main>
      <Failure error={error} />
      {/* The playground stays, so that a look at a rule does not lose what was typed. */}
      <div hidden={page !== "playground"}>{reference && <Playground reference={reference} />}</div>
      {page === "rules" && reference && <Rules reference={reference} wanted={rest} />}
      {isStored && !hasToken && <p>Enter a token at the top of the page to see what the service stores.</p>}
      {isStored && hasToken && (page === "profiles" ? <Profiles /> : <Decisions />)}
    </main>
  );
}

function App(): JSX.Element {
  const [page, rest] = useRoute();
  // It lasts as long as the tab.
  const [token, setToken] = useState(sessionStorage.getItem("token") ?? "");
  useEffect(() => sessionStorage.setItem("token", token), [token]);
  return (
    <Token.Provider value={token}>
      <header>
        <h1>
          <img src="icon.svg" alt="" width="24" height="24" /> kubeverdict
        </h1>
        <nav>
          {PAGES.map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === page ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <TokenForm token={token} onChange={setToken} />
      </header>
      <Pages page={page} rest={rest} hasToken={token !== ""} />
    </Token.Provider>
  );
}

render(<App />, document.body);
