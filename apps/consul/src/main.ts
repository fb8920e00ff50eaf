import { run } from '@tessera/runtime';
import { app } from './index';

await run(app);
