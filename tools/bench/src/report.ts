import { readFileSync, writeFileSync } from 'node:fs';
import { shippedPath } from '@tessera/testing';
import { chartOf } from './chart';
import type { Results } from './results';
import type { Row } from './rows';
import { rowsOf } from './targets';

/** Markdown, aligned so that it reads well in a terminal too. */
function table(header: string[], lines: string[][]): string {
  const widths = header.map((title, column) =>
    Math.max(3, title.length, ...lines.map((line) => line[column]?.length ?? 0)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...lines]
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

function verdict({ met }: Row): string {
  if (met === undefined) return '';
  return met ? 'yes' : '**no**';
}

/** A scenario that is held against another finds that one in `results`, or else in `earlier`. */
export function reportOf(results: Results, earlier?: Results): string {
  const rows = rowsOf(results, earlier);
  const figures = table(
    ['Scenario', 'What', 'Measured', 'Target', 'Met'],
    rows.map((row, index) => [
      row.scenario === rows[index - 1]?.scenario ? '' : `\`${row.scenario}\``,
      row.what,
      row.measured,
      row.target,
      verdict(row),
    ]),
  );
  const circumstances = table(
    ['Scenario', 'Runs', 'Scale', 'Load before', 'Machine'],
    Object.entries(results).map(([scenario, { runs, scale, loadAverageBefore, machine }]) => [
      `\`${scenario}\``,
      String(runs.length),
      String(scale),
      loadAverageBefore.toFixed(1),
      machine,
    ]),
  );
  return `${figures}\n\n${circumstances}`;
}

/** Writes the results, their chart and their tables into docs/. */
export function publish(results: Results): void {
  const path = (extension: string): string => shippedPath('docs', `performance.${extension}`);
  const page = readFileSync(path('md'), 'utf8').replace(
    /(<!-- results[^>]*-->)[^]*(<!-- end of results -->)/,
    (_all, start: string, end: string) => `${start}\n\n${reportOf(results)}\n\n${end}`,
  );
  writeFileSync(path('json'), `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(path('svg'), chartOf(rowsOf(results)));
  writeFileSync(path('md'), page);
}
