import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { printLines } from './output';

/** Seen from the bundle in dist/. */
const PACKAGE = new URL('../package.json', import.meta.url);

export function addVersionCommand(program: Command): void {
  program
    .command('version')
    .description("Print this program's version")
    .action(() => printLines([(JSON.parse(readFileSync(PACKAGE, 'utf8')) as { version: string }).version]));
}
