import { setFlagsFromString } from 'node:v8';
import { run } from '@tessera/runtime';
import { app } from './index';

// Work comes in bursts that are paced by the API server. Left alone, V8 grows its heap for them and keeps it.
setFlagsFromString('--optimize-for-size');

await run(app);
