import type { Variable } from './syntax';

/** The variables that are visible at the parser's place in one template. */
export class Scope {
  /** How many `range` bodies enclose this place. */
  loops = 0;
  private readonly visible = new Map<string, Variable>([['$', { name: '$', slot: 0 }]]);
  private readonly shadowed: [string, Variable | undefined][] = [];
  private slots = 1;

  find(name: string): Variable | undefined {
    return this.visible.get(name);
  }

  declare(name: string): Variable {
    const variable = { name, slot: this.slots++ };
    this.shadowed.push([name, this.visible.get(name)]);
    this.visible.set(name, variable);
    return variable;
  }

  /** What `parse` declares is forgotten afterwards. */
  within<T>(parse: () => T): T {
    const mark = this.shadowed.length;
    const result = parse();
    for (const [name, outer] of this.shadowed.splice(mark).reverse()) {
      if (outer) this.visible.set(name, outer);
      else this.visible.delete(name);
    }
    return result;
  }
}
