import { join } from "node:path";
import { syntaxErrorIn } from "../manifest/document.ts";
import { keepManifests, type Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { valueAt } from "../primitives/field-path.ts";
import { objectOrEmpty } from "../primitives/json.ts";
import { helmOrigin, valuesNamedIn } from "./helm-output.ts";
import { fragmentsIn } from "./kustomization.ts";
import { briefly, runProgram } from "./programs.ts";
import { isInside, type Tree } from "./tree.ts";
import { type Rendering, startOf, type Unit } from "./unit.ts";
import { placeholdersBehind } from "./unknowns.ts";

/** The failures that no value can mend: a template that does not parse, or that calls one which does not exist. */
const CERTAIN = /^parse error at \(([^:]+):(\d+)\)|^(?:template: )?([^:]+):(\d+):\d+.* no template "[^"]*" associated/;

export interface HelmOptions {
  readonly values: readonly string[];
  readonly release: string | undefined;
  readonly namespace: string | undefined;
}

/** One chart, as the user's helm renders it. */
export class HelmChart {
  private readonly folder: string;
  private readonly tree: Tree;
  private readonly head: Source;

  constructor(folder: string, tree: Tree) {
    this.folder = folder;
    this.tree = tree;
    this.head = tree.source(join(folder, "Chart.yaml"));
  }

  async render(options: HelmOptions | undefined): Promise<Rendering> {
    const { folder, tree } = this;
    const hint = `This is a Helm chart. Give --helm, or run: helm template ${folder} | kubeverdict check -`;
    if (!options) return { units: [], unbuilt: [this.lacking("needs-rendering", hint)] };
    const { release, namespace } = options;
    const given = options.values.filter((name) => tree.typeOf(name));
    const args = [
      ...["template", "release", tree.locate(folder), "--include-crds"],
      ...given.map((name) => `--values=${tree.locate(name)}`),
      ...(release ? [`--kube-version=${release}.0`] : []),
      ...(namespace ? [`--namespace=${namespace}`] : []),
    ];
    const values = [join(folder, "values.yaml"), ...given]
      .filter((name) => tree.typeOf(name))
      .map((name) => tree.source(name));
    const outcome = await runProgram("helm", args);
    if ("output" in outcome) return { units: [this.unitOf(outcome.output, values)], unbuilt: [] };
    if (outcome.isMissing)
      return { units: [], unbuilt: [this.lacking("does-not-build", "--helm needs helm on the PATH.")] };

    const fault = this.faultBehind(outcome.failure, values);
    if (fault) return { units: [], unbuilt: [fault] };
    // Helm prints output that is not YAML only when asked to, and a fault in that is found like any other.
    const debugged = await runProgram("helm", [...args, "--debug"]);
    const unit = this.unitOf("failure" in debugged ? debugged.printed : "", values);
    const lack = this.lacking("does-not-build", `${folder} does not render: ${briefly(outcome.failure)}`);
    return { units: this.lacksValue(unit, values.flatMap(fragmentsIn)) ? [] : [unit], unbuilt: [lack] };
  }

  private lacking(unchecked: string, message: string): Unreadable {
    return { source: this.head, problem: { rule: "helm", unchecked, path: [], message, span: { start: 0, end: 1 } } };
  }

  /** A template's name starts with that of the chart, which need not be that of its folder. */
  private template(name: string): Source | undefined {
    const file = join(this.folder, name.slice(name.indexOf("/") + 1));
    return isInside(this.folder, file) && this.tree.typeOf(file) === "file" ? this.tree.source(file) : undefined;
  }

  private unitOf(output: string, values: readonly Source[]): Unit {
    const source = new Source(`the output of ${this.folder}`, output);
    const isOwn = ({ name }: Source): boolean => isInside(join(this.folder, "templates"), name);
    const origin = helmOrigin(source, {
      template: (name) => this.template(name),
      valuesOf: (template) => (isOwn(template) ? values.flatMap(fragmentsIn) : []),
      fallback: startOf(this.head.name),
    });
    return { source, origin };
  }

  private faultBehind(failure: string, values: readonly Source[]): Unreadable | undefined {
    const broken = [this.head, ...values].map(syntaxErrorIn).find(Boolean);
    if (broken) return placeholdersBehind(broken).length > 0 ? undefined : broken;
    const { name, version } = objectOrEmpty(fragmentsIn(this.head)[0]?.object);
    const [file = "", line = "1"] = CERTAIN.exec(failure)?.slice(1).filter(Boolean) ?? [];
    const source = name && version ? this.template(file) : this.head;
    if (!source) return undefined;
    // A parser that runs out of text points past the last line.
    const opened = /started at \S+:(\d+)/.exec(failure)?.[1];
    const number = Math.min(Number(opened ?? line), source.text.trimEnd().split("\n").length);
    const span = source.span({ line: number, column: 1, endColumn: source.line(number).length + 1 });
    return {
      source,
      problem: {
        rule: "helm/does-not-build",
        path: [],
        message: `${this.folder} does not render: ${briefly(failure)}`,
        span,
      },
    };
  }

  /** Whether the output is broken where a value goes that nobody gave. */
  private lacksValue({ source, origin }: Unit, values: readonly Manifest[]): boolean {
    return keepManifests(source).some((item) => {
      const place = "problem" in item && origin?.(source.position(item.problem.span), []);
      const named = place ? valuesNamedIn(this.tree.source(place.file).line(place.line)) : [];
      return named.some((path) => values.every(({ object }) => (valueAt(object, path) ?? "") === ""));
    });
  }
}
