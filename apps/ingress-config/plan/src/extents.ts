// How large segments become once expanded, by arithmetic alone: ten segments that each name the next ten
// times are a few lines to write, and ten billion items to build.
import type { SegmentGraph } from './references';
import type { Node, Segment } from './segments';

export interface Extent {
  /** At every depth. */
  items: number;
  topItems: number;
  /** Of its deepest list; its own is 0. */
  depth: number;
  /** Of its items as JSON with a comma each, but for the origin fields of the top ones. */
  ownBytes: number;
  originBytes: number;
}

export function bytesIn(extent: Extent | undefined): number {
  return extent ? extent.ownBytes + extent.originBytes : 0;
}

/** Keeps the extents of the segments that are let in. References to any other are dropped. */
export class Extents {
  readonly #extents = new Map<Segment, Extent>();
  readonly #ranks = new Map<Segment, number>();
  readonly #referrers = new Map<Segment, Set<Segment>>();

  constructor(private readonly graph: SegmentGraph) {
    for (const segment of graph.groups.flat()) {
      this.#ranks.set(segment, this.#ranks.size);
      for (const reference of segment.references) {
        const target = graph.targetOf(reference);
        if (target) this.#referrers.set(target, (this.#referrers.get(target) ?? new Set()).add(segment));
      }
    }
  }

  /** Undefined unless the segment is let in. */
  of(segment: Segment | undefined): Extent | undefined {
    return segment && this.#extents.get(segment);
  }

  /**
   * Lets segments in or takes them out, and measures again only what leads to them. Those that are in must
   * form no cycle. Returns by how many bytes each affected segment grew.
   */
  set(segments: readonly Segment[], letIn: boolean): Map<Segment, number> {
    const given = new Set(segments.filter((segment) => this.#ranks.has(segment)));
    const affected = new Set(given);
    for (const segment of affected) {
      for (const referrer of this.#referrers.get(segment) ?? []) {
        if (this.#extents.has(referrer)) affected.add(referrer);
      }
    }
    const rank = (segment: Segment): number => this.#ranks.get(segment) ?? 0;
    const growth = new Map<Segment, number>();
    for (const segment of [...affected].sort((a, b) => rank(a) - rank(b))) {
      const before = bytesIn(this.of(segment));
      if (letIn || !given.has(segment)) this.#extents.set(segment, this.#measure(segment.nodes));
      else this.#extents.delete(segment);
      growth.set(segment, bytesIn(this.of(segment)) - before);
    }
    return growth;
  }

  #measure(nodes: readonly Node[]): Extent {
    const total: Extent = { items: 0, topItems: 0, depth: 0, ownBytes: 0, originBytes: 0 };
    for (const node of nodes) {
      if (node.type === 'reference') {
        const target = this.of(this.graph.targetOf(node));
        if (!target) continue;
        total.items += target.items;
        total.topItems += target.topItems;
        total.depth = Math.max(total.depth, target.depth + 1);
        total.ownBytes += target.ownBytes;
        total.originBytes += target.topItems * node.originBytes;
        continue;
      }
      total.items += 1;
      total.topItems += 1;
      total.ownBytes += node.ownBytes + ','.length;
      total.originBytes += node.originBytes;
      for (const { key, nodes: children } of node.children) {
        const inner = this.#measure(children);
        total.items += inner.items;
        if (children.length > 0) total.depth = Math.max(total.depth, inner.depth + 1);
        if (inner.topItems > 0) total.ownBytes += `"${key}":[]`.length + bytesIn(inner);
      }
    }
    return total;
  }
}
