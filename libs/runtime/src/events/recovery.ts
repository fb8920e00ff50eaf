import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Contract, eventType, isRefusal, topicOf } from '@tessera/events';
import { messageOf } from '@tessera/kube';
import type { Stored } from '@tessera/objects';
import type { Services } from '../process/services';
import type { Announcer, LastEvents, Pace } from './announcer';

const TICK_MS = 1000;
const MAX_REST_MS = 30_000;
/** Reading the stream takes at most about a fifth of the time. */
const REST_FACTOR = 4;
const BATCH = 50;
const ACK_MS = 6000;

/** Settles the announcers' doubts, off the reconcilers' path, with one pass over the stream for all of them. */
export async function recoverEvents(announcers: readonly Announcer[], services: Services): Promise<void> {
  const { bus, log, signal } = services;
  let [losses, failures, restMs] = [bus.losses, 0, 0];
  let refusedAt: number | undefined;
  let waited = false;
  while (!signal.aborted) {
    await sleep(TICK_MS + restMs, undefined, { ref: false });
    restMs = 0;
    if (bus.losses !== losses) {
      for (const announcer of announcers) announcer.doubtAll();
      [losses, waited] = [bus.losses, false];
    }
    const pace = inBatches(nextTurn);
    const work = await Promise.all(
      announcers.map(async (announcer) => ({ announcer, objects: await announcer.doubts(pace) })),
    );
    const isInDoubt = work.some(({ objects }) => objects.length > 0);
    const isDue = isInDoubt && bus.connected && services.phase() !== 'paused' && refusedAt !== bus.arrivals;
    // A tick of grace, for the answer to a write, and for events that a key's last holder has still to send.
    const mayStart = isDue && waited;
    waited = isDue && !waited;
    if (!mayStart || signal.aborted) continue;

    const started = performance.now();
    try {
      await settle(work, services);
      failures = bus.losses === losses ? 0 : failures + 1;
    } catch (error) {
      if (isRefusal(error)) refusedAt = bus.arrivals;
      if (failures++ === 0) log.warn({ error: messageOf(error) }, 'could not check the timeline for gaps');
    }
    const backoffMs = failures > 1 ? TICK_MS * 2 ** (failures - 2) : 0;
    restMs = Math.min(MAX_REST_MS, Math.max(backoffMs, (performance.now() - started) * REST_FACTOR));
  }
}

function inBatches(between: () => Promise<unknown>): Pace {
  let count = 0;
  return async () => {
    if (++count % BATCH === 0) await between();
  };
}

async function settle(
  work: readonly { announcer: Announcer; objects: Stored[] }[],
  { bus, log }: Services,
): Promise<void> {
  const { losses } = bus;
  const about = work.flatMap(({ objects }) => objects.map(({ metadata }) => metadata));
  const uids = new Set(about.map(({ uid }) => uid));
  const contracts = new Map<string, Contract>(
    work.flatMap(({ announcer, objects }) =>
      [...announcer.contractsOf(objects)].map((contract) => [eventType(contract), contract] as const),
    ),
  );
  const last: LastEvents = new Map();
  const reading = bus
    .replayOwn(({ type, uid, data, digest, resourceversion }) => {
      const contract = contracts.get(type);
      if (!contract || !uids.has(uid) || !contract.data.safeParse(data).success) return;
      // Beside a digest the data is not needed, and a condition's message may be long.
      last.set(topicOf(uid, { contract, data }), {
        digest,
        resourceversion,
        data: digest ? undefined : data,
      });
    }, about)
    .then(() => last);

  const delivering = inBatches(() => Promise.all([bus.deliver(ACK_MS), nextTurn()]));
  const pace: Pace = async () => {
    await delivering();
    if (!bus.connected || bus.losses !== losses) throw new Error('events were lost meanwhile');
  };
  const results = await Promise.allSettled(
    work.map(({ announcer, objects }) => announcer.settle(objects, reading, pace)),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  await bus.deliver(ACK_MS);
  log.info({ objects: uids.size }, 'checked the timeline for gaps');
}
