import { randomUUID } from 'node:crypto';
import { type ObjectName, type Stored, keyOf } from '@tessera/objects';
import { z } from 'zod';
import type { Announcement, Contract } from './contracts';
import { digestOf } from './facts';
import { parseJson } from './json';

/** CloudEvents 1.0 in JSON. `kind`, `uid` and `resourceversion` say which write of which object the event follows. */
const CloudEvent = z.object({
  specversion: z.literal('1.0'),
  id: z.string(),
  source: z.string(),
  type: z.string(),
  /** The object: `namespace/name`, or a name alone. */
  subject: z.string().max(512),
  time: z.string(),
  datacontenttype: z.literal('application/json'),
  kind: z.string(),
  uid: z.string(),
  resourceversion: z.string().regex(/^\d{1,20}$/),
  /** Equal for events that say the same. Earlier releases sent none. */
  digest: z.string().optional(),
  data: z.unknown(),
});
export type CloudEvent = z.infer<typeof CloudEvent>;

export function eventType({ name, version }: Contract): string {
  return `dev.tessera.${name}.v${version}`;
}

export function sourceOf(app: string): string {
  return `/tessera/${app}`;
}

export function cloudEvent(app: string, about: Stored, announcement: Announcement): CloudEvent {
  const { contract, data } = announcement;
  return {
    specversion: '1.0',
    id: randomUUID(),
    source: sourceOf(app),
    type: eventType(contract),
    subject: keyOf(about.metadata),
    time: new Date().toISOString(),
    datacontenttype: 'application/json',
    kind: about.kind,
    uid: about.metadata.uid,
    resourceversion: about.metadata.resourceVersion,
    digest: digestOf(announcement),
    data,
  };
}

/** Undefined for anything that is not one of our events. `data` is left for its contract to check. */
export function parseCloudEvent(text: string): CloudEvent | undefined {
  return parseJson(CloudEvent, text);
}

/** One token of a subject. A name may hold dots, which NATS would read as separators, so those are percent-encoded. */
export function subjectToken(text: string): string {
  return text.replace(/[^A-Za-z0-9-]+/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

/** `tessera.<event>.<namespace>.<name>`, with `_` for no namespace. Without an object, the pattern for all. */
export function subjectOf(contract: Contract, object?: ObjectName): string {
  return `tessera.${contract.name}.${object ? subjectEndOf(object) : '*.*'}`;
}

/** The last two tokens of every subject about the object. */
export function subjectEndOf({ namespace, name }: ObjectName): string {
  return `${namespace ? subjectToken(namespace) : '_'}.${subjectToken(name)}`;
}
