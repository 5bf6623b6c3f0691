import type { Basis } from "../../primitives/basis.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { type JsonObject, objectOrEmpty } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import type { Subject } from "../subject.ts";

/** Nobody knows who will apply a manifest. Policies see an ordinary user, and this tells when one has asked who it is. */
export class UnknownSender {
  readonly subject: Subject;
  private isRead = false;

  constructor(subject: Subject) {
    const request = lazy(() => {
      const whole = subject.request();
      const get = (user: JsonObject, key: string | symbol): unknown => {
        this.isRead = true;
        return Reflect.get(user, key);
      };
      return { ...whole, userInfo: new Proxy(objectOrEmpty(whole.userInfo), { get }) };
    });
    this.subject = { ...subject, request };
  }

  doubtAbout(diagnostic: Diagnostic, basisOf: (diagnostic: Diagnostic) => Basis | undefined): string | undefined {
    this.isRead = false;
    basisOf(diagnostic);
    return this.isRead ? "the policy asks who applies the object." : undefined;
  }
}
