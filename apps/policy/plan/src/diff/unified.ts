// The `diff` package finds a shortest edit. Users compare these diffs with stored ones, whose lines were paired
// as Python's difflib pairs them: the longest common run first, then the same on either side of it.

interface Run {
  a: number;
  b: number;
  size: number;
}

/** Lines `a` to `aEnd` of the old text give way to lines `b` to `bEnd` of the new. */
interface Span {
  a: number;
  aEnd: number;
  b: number;
  bEnd: number;
}

/** Past this many line pairings, what is left is shown as replaced whole. */
const MAX_WORK = 5_000_000;

/** Where each line is. In a long text, a line that makes up more than 1% of it starts no run. */
function positionsOf(lines: string[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  lines.forEach((line, at) => positions.get(line)?.push(at) ?? positions.set(line, [at]));
  const popular = lines.length >= 200 ? Math.floor(lines.length / 100) + 1 : Infinity;
  return new Map([...positions].filter(([, list]) => list.length <= popular));
}

function changesBetween(before: string[], after: string[]): Span[] {
  const positions = positionsOf(after);
  let work = 0;

  function longestRun(span: Span): Run {
    let best: Run = { a: span.a, b: span.b, size: 0 };
    let endingAt = new Map<number, number>();
    for (let a = span.a; a < span.aEnd && work++ < MAX_WORK; a++) {
      const next = new Map<number, number>();
      for (const b of positions.get(before[a] ?? '') ?? []) {
        work++;
        if (b < span.b || b >= span.bEnd) continue;
        const size = (endingAt.get(b - 1) ?? 0) + 1;
        next.set(b, size);
        if (size > best.size) best = { a: a - size + 1, b: b - size + 1, size };
      }
      endingAt = next;
    }
    let { a, b, size } = best;
    while (a > span.a && b > span.b && before[a - 1] === after[b - 1])
      [a, b, size] = [a - 1, b - 1, size + 1];
    while (a + size < span.aEnd && b + size < span.bEnd && before[a + size] === after[b + size]) size++;
    return { a, b, size };
  }

  const changes: Span[] = [];
  const open: Span[] = [{ a: 0, aEnd: before.length, b: 0, bEnd: after.length }];
  for (let span = open.pop(); span; span = open.pop()) {
    if (span.a === span.aEnd && span.b === span.bEnd) continue;
    const { a, b, size } = longestRun(span);
    if (size === 0) changes.push(span);
    else open.push({ ...span, a: a + size, b: b + size }, { ...span, aEnd: a, bEnd: b });
  }
  return changes;
}

function rangeOf(start: number, end: number): string {
  return end - start === 1 ? `${end}` : `${start + (end > start ? 1 : 0)},${end - start}`;
}

/** The hunks of a unified diff, a line each. */
export function hunksOf(before: string[], after: string[], context: number): string[] {
  const groups: { whole: Span; changes: Span[] }[] = [];
  for (const change of changesBetween(before, after)) {
    const group = groups.at(-1);
    if (group && change.a - group.whole.aEnd <= 2 * context) {
      group.changes.push(change);
      group.whole = { ...group.whole, aEnd: change.aEnd, bEnd: change.bEnd };
    } else groups.push({ whole: change, changes: [change] });
  }
  const marked = (mark: string, lines: string[], start: number, end: number) =>
    lines.slice(start, end).map((line) => mark + line);

  return groups.flatMap(({ whole, changes }) => {
    const lead = Math.min(context, whole.a);
    const tail = Math.min(context, before.length - whole.aEnd);
    const body = changes.flatMap(({ a, aEnd, b, bEnd }, at) => [
      ...marked('-', before, a, aEnd),
      ...marked('+', after, b, bEnd),
      ...marked(' ', before, aEnd, changes[at + 1]?.a ?? aEnd + tail),
    ]);
    return [
      `@@ -${rangeOf(whole.a - lead, whole.aEnd + tail)} +${rangeOf(whole.b - lead, whole.bEnd + tail)} @@`,
      ...marked(' ', before, whole.a - lead, whole.a),
      ...body,
    ];
  });
}
