import { readFileSync, writeFileSync } from 'node:fs';
import { type Controller, shippedPath, until } from '@tessera/testing';

const fileOf = ({ logFile }: Controller): string => `${logFile}.heap`;

/** Makes `heapMB` work from its next start on. */
export function withHeapProbe(controller: Controller): Controller {
  const { command } = controller;
  command.args.unshift('--expose-gc', `--import=${shippedPath('tools/bench/heap-on-signal.mjs')}`);
  command.env = { ...command.env, BENCH_HEAP_FILE: fileOf(controller) };
  return controller;
}

/** What is left after a full collection. */
export async function heapMB(controller: Controller): Promise<number> {
  writeFileSync(fileOf(controller), '');
  process.kill(controller.pid as number, 'SIGUSR2');
  return Number(await until('the heap is measured', () => readFileSync(fileOf(controller), 'utf8'))) / 1e6;
}
