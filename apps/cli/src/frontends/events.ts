import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type NatsSettings, readTimeline } from '@tessera/events';
import { type ConnectionOptions, loadConnection, messageOf } from '@tessera/kube';
import { nameOf, parseDurationMs } from '@tessera/objects';
import { printLines, warn } from '../output';
import { lineOf } from './event-line';

export interface EventsFlags extends ConnectionOptions {
  namespace?: string;
  allNamespaces?: boolean;
  follow?: boolean;
  since?: string;
  natsUrl?: string;
  output: 'text' | 'json';
}

export async function events(name: string | undefined, flags: EventsFlags): Promise<void> {
  const since = flags.since === undefined ? undefined : timeOf(flags.since);
  const settings = natsSettings(flags);
  const namespace = await scopeOf(flags);
  const timeline = readTimeline(settings, {
    name,
    since,
    follow: flags.follow,
    onInterruption: (error) => warn(`lost the timeline (${messageOf(error)}); trying again`),
  });
  let found = false;
  for await (const event of timeline) {
    // Environments and namespaces belong to no namespace, and concern all.
    if (namespace && (nameOf(event.subject).namespace ?? namespace) !== namespace) continue;
    found = true;
    printLines([flags.output === 'json' ? JSON.stringify(event) : lineOf(event)]);
  }
  if (!found) process.stderr.write(`No events found${namespace ? ` in namespace ${namespace}` : ''}.\n`);
}

function timeOf(since: string): Date {
  const ms = parseDurationMs(since);
  if (ms === undefined || ms <= 0) throw new Error('--since takes a duration such as 90s, 15m or 48h');
  return new Date(Math.max(Date.now() - ms, 0));
}

/** The timeline needs no cluster, so without a kubeconfig it is shown for every namespace. */
async function scopeOf(flags: EventsFlags): Promise<string | undefined> {
  if (flags.allNamespaces || flags.namespace) return flags.allNamespaces ? undefined : flags.namespace;
  try {
    return (await loadConnection(flags)).namespace ?? 'default';
  } catch (error) {
    if (flags.kubeconfig || flags.context) throw error;
    return undefined;
  }
}

/** The controllers' own variables. */
function natsSettings(flags: EventsFlags): NatsSettings {
  const url = flags.natsUrl || localNatsUrl(flags.kubeconfig ?? process.env.KUBECONFIG?.split(delimiter)[0]);
  if (!url) throw new Error('no NATS to read from: pass --nats-url or set TESSERA_NATS_URL');
  const variable = (name: string): string | undefined => process.env[`TESSERA_NATS_${name}`] || undefined;
  return {
    url,
    user: variable('USER'),
    password: variable('PASSWORD'),
    token: variable('TOKEN'),
    credsFile: variable('CREDS_FILE'),
    caFile: variable('CA_FILE'),
    certFile: variable('CERT_FILE'),
    keyFile: variable('KEY_FILE'),
  };
}

/** The local cluster describes itself in the folder above its kubeconfig. */
function localNatsUrl(kubeconfig: string | undefined): string | undefined {
  const file = kubeconfig && join(dirname(kubeconfig), '../cluster.json');
  if (!file || !existsSync(file)) return undefined;
  try {
    return (JSON.parse(readFileSync(file, 'utf8')) as { nats?: { url?: string } }).nats?.url;
  } catch {
    return undefined;
  }
}
