// Preloaded into a controller. On SIGUSR2 it collects all garbage and writes the bytes that are left to a file.
import { writeFileSync } from 'node:fs';

process.on('SIGUSR2', () => {
  globalThis.gc();
  writeFileSync(process.env.BENCH_HEAP_FILE, String(process.memoryUsage().heapUsed));
});
