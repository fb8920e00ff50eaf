import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Audit } from './audit';

test('a log that is read in pieces loses no request', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tessera-audit-'));
  const uris = Array.from({ length: 400 }, (_, index) => `/${index}`);
  const event = {
    stage: 'ResponseComplete',
    verb: 'get',
    user: { username: 'jobs' },
    note: 'x'.repeat(100_000),
  };
  try {
    const file = join(folder, 'audit.log');
    writeFileSync(file, uris.map((requestURI) => `${JSON.stringify({ ...event, requestURI })}\n`).join(''));
    expect(new Audit(file).requests().map(({ uri }) => uri)).toEqual(uris);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
