import { Jobs, Secrets } from '@tessera/objects';
import { completed, findingsAfter, pending } from './findings';

const frontend = { metadata: { name: 'cart' } };
const planned = { AssetsPushed: completed('push'), CachePurged: pending('Running', 'running') };
const push = { kind: Secrets, name: { name: 'cart-frontend-pushcache' } };
const purge = { kind: Jobs, name: { name: 'cart-frontend-cachebust' } };
const refused = { result: 'failed', reason: 'WriteRefused', message: 'no' };

test.each([
  ['steps that are done change nothing', planned, { ...purge, result: 'created' }, 'Completed Running'],
  ['a refused write fails its own Job', planned, { ...push, ...refused }, 'WriteRefused Running'],
  [
    'a Job that could not be made yet is not running',
    planned,
    { ...purge, result: 'waiting' },
    'Completed Waiting',
  ],
  [
    'a finished Job does not wait for its Secret',
    planned,
    { ...push, result: 'waiting' },
    'Completed Running',
  ],
  ['a refused deletion is reported', undefined, { ...purge, ...refused }, 'NotRequired WriteRefused'],
  ['a deletion is not', undefined, { ...purge, result: 'deleted' }, ''],
])('%s', (_, findings, change, reasons) => {
  const after = Object.values(findingsAfter(frontend, findings, [change]) ?? {});
  expect(after.map(({ reason }) => reason).join(' ')).toBe(reasons);
});
