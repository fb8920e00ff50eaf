import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Server, createSecureContext } from 'node:tls';
import { messageOf } from '@tessera/kube';
import type { Host } from '@tessera/runtime';

interface KeyPair {
  cert: string;
  key: string;
}

const POLL_MS = 1000;

/** Throws unless the folder holds a certificate and its key. */
export async function readKeyPair(folder: string, known?: KeyPair): Promise<KeyPair> {
  try {
    const read = (file: string): Promise<string> => readFile(join(folder, file), 'utf8');
    const [cert, key] = await Promise.all([read('tls.crt'), read('tls.key')]);
    if (cert === known?.cert && key === known.key) return known;
    // TLS takes an empty one for "none", and would then fail every handshake.
    if (!cert || !key) throw new Error('a file is empty');
    createSecureContext({ cert, key });
    return { cert, key };
  } catch (cause) {
    throw new Error(`cannot use tls.crt and tls.key in ${folder}: ${messageOf(cause)}`, { cause });
  }
}

/** Polls, because a mounted Secret changes by a swap of links that file watches miss. A bad pair is passed over. */
export async function followKeyPair(
  server: Server,
  folder: string,
  first: KeyPair,
  { log, signal }: Host,
): Promise<void> {
  let serving = first;
  let problem: string | undefined;
  while (!signal.aborted) {
    await sleep(POLL_MS, undefined, { ref: false });
    try {
      const found = await readKeyPair(folder, serving);
      problem = undefined;
      if (found === serving) continue;
      server.setSecureContext((serving = found));
      log.info('the webhook certificate was reloaded');
    } catch (error) {
      if (problem !== messageOf(error))
        log.warn({ error: messageOf(error) }, 'keeping the old webhook certificate');
      problem = messageOf(error);
    }
  }
}
