import fc from 'fast-check';

/** Runs of a grammar's own pieces, with a stray character now and then. */
export function soup(pieces: readonly string[], maxLength = 12): fc.Arbitrary<string> {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 20 },
    { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
  );
  return fc.array(piece, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** A long text, kept short so that a failure can be read: `start`, `open` many times, `middle`, `close` as often. */
export interface Pumped {
  start: string;
  open: string;
  middle: string;
  close: string;
  length: number;
}

/** Texts that repeat or nest something up to `length`, which is how time that grows with its square shows. */
function pumped(pieces: readonly string[], length: number): fc.Arbitrary<Pumped> {
  const few = soup(pieces, 2);
  return fc.record({
    start: few,
    open: soup(pieces, 3),
    middle: few,
    close: fc.oneof(fc.constant(''), few),
    length: fc.constant(length),
  });
}

export function textOf(input: string | Pumped): string {
  if (typeof input === 'string') return input;
  const { start, open, middle, close, length } = input;
  const times = length / Math.max(open.length + close.length, 1);
  return start + open.repeat(times) + middle + close.repeat(times);
}

/** Mostly short texts, and one in a hundred of this length. */
export function texts(pieces: readonly string[], length: number): fc.Arbitrary<string | Pumped> {
  return fc.oneof({ arbitrary: soup(pieces), weight: 99 }, { arbitrary: pumped(pieces, length), weight: 1 });
}

/** Each piece repeated by itself, which chance would seldom come to. */
export function eachPumped(pieces: readonly string[], length: number): Pumped[] {
  return pieces.map((open) => ({ start: '', open, middle: '', close: '', length }));
}
