import { setTimeout as sleep } from 'node:timers/promises';
import {
  AckPolicy,
  type ConsumerConfig,
  DeliverPolicy,
  type NatsConnection,
  NatsError,
  connect,
  nanos,
} from 'nats';
import { type CloudEvent, parseCloudEvent, subjectToken } from './cloud-event';
import { type NatsSettings, STREAM, STREAM_NOT_FOUND, connectionOptions } from './nats';

export interface TimelineOptions {
  /** Only events about objects of this name, in any namespace. */
  name?: string;
  since?: Date;
  /** Go on with new events, through restarts of the server, until `signal` aborts. */
  follow?: boolean;
  signal?: AbortSignal;
  /** Told once of each interruption while following. */
  onInterruption?(error: unknown): void;
}

/** The last event that was read. A stream that was wiped and made again counts from 1 again. */
interface Place {
  streamCreated?: string;
  sequence?: number;
}

const BATCH = 500;
const POLL_MS = 2000;

/** The stored events, oldest first. Messages that are no events are passed over. Never creates the stream. */
export async function* readTimeline(
  settings: NatsSettings,
  options: TimelineOptions = {},
): AsyncGenerator<CloudEvent> {
  const { follow, signal } = options;
  const target = {
    ...connectionOptions(settings),
    name: 'kubectl-tessera',
    reconnect: false,
    pingInterval: 2000,
  };
  const place: Place = {};
  let state: 'new' | 'reading' | 'interrupted' = 'new';
  while (!signal?.aborted) {
    let connection: NatsConnection | undefined;
    try {
      connection = await connect(target);
      const events = await openTimeline(connection, place, options);
      state = 'reading';
      yield* events;
      return;
    } catch (cause) {
      if (!follow || state === 'new')
        throw new Error(describeFailure(cause, [target.servers].flat().join(', ')), { cause });
      if (state === 'reading') options.onInterruption?.(cause);
      state = 'interrupted';
    } finally {
      await connection?.close();
    }
    await sleep(1000, undefined, { signal }).catch(() => undefined);
  }
}

async function openTimeline(
  connection: NatsConnection,
  place: Place,
  options: TimelineOptions,
): Promise<AsyncGenerator<CloudEvent>> {
  const { name, since, follow, signal } = options;
  const manager = await connection.jetstreamManager({ checkAPI: false });
  const { created } = await manager.streams.info(STREAM);
  if (created !== place.streamCreated) Object.assign(place, { streamCreated: created, sequence: undefined });
  const info = await manager.consumers.add(STREAM, {
    ...startOf(place, since),
    filter_subject: `tessera.*.*.*.${name === undefined ? '*' : subjectToken(name)}`,
    ack_policy: AckPolicy.None,
    mem_storage: true,
    num_replicas: 1,
    inactive_threshold: nanos(300_000),
  });
  const consumer = await connection.jetstream().consumers.get(STREAM, info.name);

  return (async function* () {
    try {
      // Asking for the count also fails once the consumer or the connection has gone, which a fetch does not.
      for (
        let left = info.num_pending;
        (follow || left > 0) && !signal?.aborted;
        left = (await consumer.info()).num_pending
      ) {
        for await (const message of await consumer.fetch({
          max_messages: Math.min(left || 1, BATCH),
          expires: POLL_MS,
        })) {
          place.sequence = message.seq;
          const event = parseCloudEvent(message.string());
          if (event) yield event;
        }
      }
    } finally {
      // Failing that, the server removes it once it is idle.
      if (!connection.isClosed()) await consumer.delete().catch(() => undefined);
    }
  })();
}

function startOf({ sequence }: Place, since: Date | undefined): Partial<ConsumerConfig> {
  if (sequence !== undefined)
    return { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: sequence + 1 };
  return since
    ? { deliver_policy: DeliverPolicy.StartTime, opt_start_time: since.toISOString() }
    : { deliver_policy: DeliverPolicy.All };
}

function describeFailure(error: unknown, servers: string): string {
  if (error instanceof NatsError && error.api_error?.err_code === STREAM_NOT_FOUND) {
    return `NATS at ${servers} has no stream ${STREAM}; a controller creates it when it connects`;
  }
  if (error instanceof NatsError && error.code === '503')
    return `NATS at ${servers} does not run JetStream, which keeps the timeline`;
  return `cannot read the timeline from NATS at ${servers}: ${error instanceof Error ? error.message : String(error)}`;
}
