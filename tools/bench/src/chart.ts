import type { Row } from './rows';

const [WIDTH, LEFT, RIGHT, TOP, LINE] = [860, 330, 60, 56, 30];
const COLOURS = { met: '#2a7ab0', missed: '#d9730d', ink: '#1f2328', grid: '#d0d7de' };

const escaped = (text: string): string =>
  text.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);

/** An SVG with one bar for each row that is a ratio, and a mark at its target. */
export function chartOf(rows: readonly Row[]): string {
  const bars = rows.flatMap(({ what, met, ratio }) => (ratio ? { what, met, ...ratio } : []));
  const longest = Math.ceil(Math.max(1, ...bars.flatMap(({ value, limit }) => [value, limit])));
  const x = (times: number): number => Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * times) / longest);
  const bottom = TOP + bars.length * LINE;
  const text = (left: number, top: number, anchor: string, content: string): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${escaped(content)}</text>`;

  const step = Math.ceil(longest / 10);
  const grid = Array.from({ length: Math.floor(longest / step) + 1 }, (_, index) => [
    `<path d="M${x(index * step)} ${TOP}V${bottom}" stroke="${COLOURS.grid}"/>`,
    text(x(index * step), bottom + 18, 'middle', `${index * step}×`),
  ]);
  const drawn = bars.map(({ what, met, value, limit }, index) => {
    const top = TOP + index * LINE;
    const fill = met ? COLOURS.met : COLOURS.missed;
    return [
      text(LEFT - 10, top + 19, 'end', what),
      `<rect x="${LEFT}" y="${top + 7}" width="${x(value) - LEFT}" height="16" fill="${fill}"/>`,
      `<path d="M${x(limit)} ${top + 3}v24" stroke="${COLOURS.ink}" stroke-width="2"/>`,
      text(WIDTH - 10, top + 19, 'end', `${value.toFixed(2)}×`),
    ];
  });
  const height = bottom + 32;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="${COLOURS.ink}">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text(
      WIDTH / 2,
      30,
      'middle',
      'Time as a multiple of the floor. Shorter is better; the black mark is the target.',
    ),
    ...grid.flat(),
    ...drawn.flat(),
    '</svg>\n',
  ].join('\n');
}
