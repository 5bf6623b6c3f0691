import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { type Address, linkTo, useAddress } from "./address.ts";
import { Session } from "./api.ts";
import { Clusters } from "./clusters.tsx";
import { Decisions } from "./decisions/decisions.tsx";
import { Exceptions } from "./exceptions.tsx";
import { useFocus } from "./focus.ts";
import { Playground } from "./playground/playground.tsx";
import { Profiles } from "./profiles/profiles.tsx";
import { Rules } from "./rules.tsx";
import { Empty } from "./states.tsx";
import { TokenForm, useToken } from "./token.tsx";

interface Page {
  readonly title: string;
  readonly View: (address: Address) => JSX.Element;
  /** The scope of the token that it takes. */
  readonly scope?: string;
}

const PLAYGROUND: Page = { title: "Playground", View: Playground };

const PAGES = new Map<string, Page>([
  ["playground", PLAYGROUND],
  ["rules", { title: "Rules", View: Rules }],
  ["decisions", { title: "Decisions", View: Decisions, scope: "admin" }],
  ["clusters", { title: "Clusters", View: Clusters, scope: "admin" }],
  ["profiles", { title: "Profiles", View: Profiles, scope: "evaluate, publish or admin" }],
  ["exceptions", { title: "Exceptions", View: Exceptions, scope: "evaluate, publish or admin" }],
]);

function App(): JSX.Element {
  const [address, tokenState] = [useAddress(), useToken()];
  const page = PAGES.get(address.page) ?? PLAYGROUND;
  const { title, View, scope } = page;
  const { session } = tokenState;
  const lacksToken = scope !== undefined && session.token === "";
  useFocus(address);
  useEffect(() => {
    document.title = `${title} · kubeverdict`;
  }, [title]);
  return (
    <Session.Provider value={session}>
      <header>
        <span class="brand">
          <img src="icon.svg" alt="" width="24" height="24" /> kubeverdict
        </span>
        <nav aria-label="Views">
          {Array.from(PAGES, ([name, each]) => (
            <a key={name} href={linkTo(name)} aria-current={each === page ? "page" : undefined}>
              {each.title}
            </a>
          ))}
        </nav>
        <TokenForm {...tokenState} />
      </header>
      <main>
        <div class={page === PLAYGROUND ? "unseen" : "row heading"}>
          <h1 tabIndex={-1}>{title}</h1>
          {scope && !lacksToken && (
            <button type="button" onClick={session.askAgain}>
              Refresh
            </button>
          )}
        </div>
        {lacksToken ? <Empty>Enter a token of the scope {scope} at the top of the page.</Empty> : <View {...address} />}
      </main>
    </Session.Provider>
  );
}

render(<App />, document.body);
