import { getOrCreate } from "../primitives/lazy.ts";
import type { Delivery } from "./environments/cluster.ts";
import { PathSet } from "./path-set.ts";
import { type Unit, writtenIn } from "./unit.ts";
import type { Written } from "./written.ts";

const fileOf = (object: Written): string => object.place().source.name;

/** The part of an environment that a run was asked about. The rest is rendered too, as its surroundings. */
export class View {
  private readonly paths: PathSet;
  private readonly isExcluded: ((name: string) => boolean) | undefined;
  private readonly isWhole: boolean;
  private readonly shown = new Map<Delivery, boolean>();

  constructor(paths: readonly string[], top: string, isExcluded: ((name: string) => boolean) | undefined) {
    this.paths = new PathSet(paths);
    this.isExcluded = isExcluded;
    this.isWhole = this.paths.holds(top);
  }

  showsFile(name: string, delivery?: Delivery): boolean {
    if (this.isExcluded?.(name)) return false;
    return this.isWhole || this.paths.holds(name) || (delivery !== undefined && this.showsAll(delivery));
  }

  showsUnit(unit: Unit, delivery: Delivery): boolean {
    if (this.isWhole && !this.isExcluded) return true;
    return this.showsFile(writtenIn(unit).map(fileOf)[0] ?? unit.source.name, delivery);
  }

  /** For its folder, for the file of what deploys it, or for a patch or values that are no object's own file. */
  private showsAll(delivery: Delivery): boolean {
    const { by, root, inputs, units } = delivery;
    return getOrCreate(this.shown, delivery, () => {
      if (root !== undefined && this.paths.holds(root)) return true;
      if (by && this.showsFile(fileOf(by.member.written), by.delivery)) return true;
      const read = new PathSet(inputs);
      const isTouched =
        inputs.some((name) => this.paths.holds(name)) || this.paths.names.some((name) => read.holds(name));
      return isTouched && !units.flatMap(writtenIn).some((each) => this.paths.holds(fileOf(each)));
    });
  }
}
