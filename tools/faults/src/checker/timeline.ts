import { type CloudEvent, ConditionChanged, ReleaseFailed, eventType } from '@tessera/events';
import { APPS } from '@tessera/generate';
import { conditionOf, describe } from '@tessera/objects';
import type { Live } from '@tessera/testing';
import type { History } from '../history';

/** What an event says, in words that leave out what is no news. Worked out here, not by the code under test. */
function claimOf({ source, type, data }: Pick<CloudEvent, 'source' | 'type' | 'data'>): {
  topic: string;
  says: string;
} {
  // One failure is one event, although its cause may be worded anew once the pods have been read.
  if (type === eventType(ReleaseFailed))
    return { topic: `${source} ${type}`, says: (data as { image: string }).image };
  if (type !== eventType(ConditionChanged)) return { topic: `${source} ${type}`, says: JSON.stringify(data) };
  const condition = data as { type: string; status: string; reason?: string };
  return {
    topic: `${source} ${condition.type}`,
    says: `${condition.status} ${condition.reason ?? ''}`.trim(),
  };
}

function standingClaims(object: Live): ReturnType<typeof claimOf>[] {
  return APPS.flatMap(({ name, declarations }) =>
    declarations
      .filter((declaration) => declaration.for.kind.kind === object.kind)
      .flatMap((declaration) => [
        ...(declaration.announces?.(object) ?? []),
        ...declaration.conditions
          .flatMap((type) => conditionOf(object, type) ?? [])
          .map((data) => ({ contract: ConditionChanged, data })),
      ])
      .map(({ contract, data }) => claimOf({ source: `/tessera/${name}`, type: eventType(contract), data })),
  );
}

/** Every fact that stands in a status has its event in the stream. */
export function untoldFacts({ objects, timeline }: Pick<History, 'objects' | 'timeline'>): string[] {
  const told = new Set(timeline.map((event) => JSON.stringify([event.uid, claimOf(event)])));
  return objects.flatMap((object) =>
    standingClaims(object)
      .filter((claim) => !told.has(JSON.stringify([object.metadata.uid, claim])))
      .map(({ topic, says }) => `${describe(object)}: ${topic} ${says}`),
  );
}

/** A restart at rest does not say again what the stream says already. */
export function repeatedFacts({ timeline, rests }: History): string[] {
  const last = new Map<string, string>();
  return timeline.flatMap((event) => {
    const { topic, says } = claimOf(event);
    const isRepeat = last.get(`${event.uid} ${topic}`) === says;
    last.set(`${event.uid} ${topic}`, says);
    const at = Date.parse(event.time);
    const inRestart = rests.some(({ from, until, restarted }) => restarted && at >= from && at <= until);
    return isRepeat && inRestart ? `${event.kind} ${event.subject}: ${topic} ${says}` : [];
  });
}
