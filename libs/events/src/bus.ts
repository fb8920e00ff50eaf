import { setTimeout as sleep } from 'node:timers/promises';
import type { ObjectName, Stored } from '@tessera/objects';
import {
  type ConnectionOptions,
  DebugEvents,
  Events,
  type Msg,
  type NatsConnection,
  type StreamInfo,
  type Subscription,
  connect,
} from 'nats';
import {
  type CloudEvent,
  cloudEvent,
  eventType,
  parseCloudEvent,
  sourceOf,
  subjectEndOf,
  subjectOf,
} from './cloud-event';
import type { Announcement, Contract } from './contracts';
import { type Answer, INSPECT_REPLIES, INSPECT_SUBJECT, Question } from './inspection';
import { parseJson } from './json';
import { type NatsSettings, connectionOptions, ensureStream, isRefusal, wasWiped } from './nats';
import { replay } from './replay';

export interface BusObserver {
  connectivity(connected: boolean): void;
  published(event: string): void;
  dropped(reason: 'overflow' | 'malformed' | 'refused'): void;
  problem(what: string, error: unknown): void;
}

interface Message {
  event: string;
  subject: string;
  payload: string;
}

interface Listener {
  subject: string;
  receive(message: Msg): void;
  subscription?: Subscription;
}

const OUTBOX_SIZE = 1000;
const RETRY_MS = 1000;
const POLL_MS = 20;
const ACK_MS = 5000;
const STREAM_CHECK_MS = 3000;

/**
 * Publishes and receives events, and never makes its caller wait for NATS. Each event is sent at most once;
 * `losses` tells the caller when to check what the stream holds. A server that stops answering is noticed within 8 s.
 */
export class EventBus {
  #connected = false;
  #arrivals = 0;
  #losses = 0;
  #mayCheckStream = true;
  #stream: StreamInfo | undefined;
  readonly #unconfirmed = new Set<Promise<void>>();
  #connection: NatsConnection | undefined;
  readonly #options: ConnectionOptions | undefined;
  readonly #outbox: Message[] = [];
  readonly #listeners: Listener[] = [];
  readonly #closing = new AbortController();

  /** Without settings the bus is never connected, and discards what is published. */
  constructor(
    private readonly app: string,
    settings: NatsSettings | undefined,
    private readonly observer: BusObserver,
  ) {
    this.#options = settings && {
      ...connectionOptions(settings),
      name: `tessera-${app}`,
      maxReconnectAttempts: -1,
      reconnectTimeWait: RETRY_MS,
      pingInterval: 2000,
      maxPingOut: 3,
      // Otherwise each event costs a stack trace.
      noAsyncTraces: true,
    };
    if (this.#options) void this.#stayConnected(this.#options);
  }

  get enabled(): boolean {
    return this.#options !== undefined;
  }

  /** How often it has connected. */
  get arrivals(): number {
    return this.#arrivals;
  }

  /** Grows whenever the stream may have come to lack an event. */
  get losses(): number {
    return this.#losses;
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** `about` is the object as its last write returned it. While NATS is away, the newest events wait for it. */
  publish(about: Stored, announcement: Announcement): void {
    if (!this.#options) return;
    const { contract } = announcement;
    const payload = JSON.stringify(cloudEvent(this.app, about, announcement));
    this.#outbox.push({ event: contract.name, subject: subjectOf(contract, about.metadata), payload });
    if (this.#outbox.length > OUTBOX_SIZE && this.#outbox.shift()) this.observer.dropped('overflow');
    this.#flush();
  }

  subscribe(contract: Contract, receive: (event: CloudEvent) => void): void {
    this.#listen(subjectOf(contract), (message) => {
      const event = parseCloudEvent(message.string());
      if (event?.type === eventType(contract) && contract.data.safeParse(event.data).success) receive(event);
      else this.observer.dropped('malformed');
    });
  }

  /** Answers `askReplicas`. */
  answer(answerTo: (question: Question) => Omit<Answer, 'app'>): void {
    this.#listen(INSPECT_SUBJECT, (message) => {
      const question = parseJson(Question, message.string());
      if (!question || !message.reply?.startsWith(INSPECT_REPLIES)) return;
      try {
        message.respond(JSON.stringify({ app: this.app, ...answerTo(question) }));
      } catch (error) {
        this.observer.problem('answer', error);
      }
    });
  }

  /**
   * Passes on this app's stored events, oldest first, with all that was published before the call. With `about`, those
   * about other objects are not even parsed.
   */
  async replayOwn(receive: (event: CloudEvent) => void, about?: readonly ObjectName[]): Promise<void> {
    await Promise.all(this.#unconfirmed);
    if (!this.#connection || !this.#connected) throw new Error('NATS is unreachable');
    const source = sourceOf(this.app);
    const ends = about && new Set(about.map(subjectEndOf));
    await replay(this.#connection, (message) => {
      if (ends?.has(message.subject.split('.').slice(-2).join('.')) === false) return;
      const text = message.string();
      const event = text.includes(source) ? parseCloudEvent(text) : undefined;
      if (event?.source === source) receive(event);
    });
  }

  /** Resolves once the server has all that was published, or after `ms`. A NATS that is away may return meanwhile. */
  async deliver(ms: number): Promise<void> {
    const deadline = performance.now() + ms;
    while (this.#outbox.length > 0 && performance.now() < deadline) await sleep(POLL_MS);
    if (!this.#connected) return;
    const timeUp = sleep(Math.max(0, deadline - performance.now()), undefined, { ref: false });
    await Promise.race([Promise.all(this.#unconfirmed), timeUp]);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const unsent = this.#outbox.splice(0).length;
    if (unsent > 0) this.observer.problem('close', new Error(`events that never reached NATS: ${unsent}`));
    await this.deliver(500);
    await this.#connection?.close();
  }

  #listen(subject: string, receive: Listener['receive']): void {
    this.#listeners.push({ subject, receive });
    this.#subscribeAll();
  }

  /** The client forgets a subscription that was refused, but a server that has restarted may allow it. */
  #subscribeAll(): void {
    if (!this.#connection || this.#connection.isClosed()) return;
    for (const listener of this.#listeners) {
      if (listener.subscription?.isClosed() === false) continue;
      listener.subscription = this.#connection.subscribe(listener.subject, {
        callback: (error, message) =>
          error ? this.observer.problem('subscribe', error) : listener.receive(message),
      });
    }
  }

  /** The client reconnects by itself, but not before its first connection, nor after being refused. */
  async #stayConnected(options: ConnectionOptions): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const connection = await connect(options);
        if (signal.aborted) return await connection.close();
        failures = 0;
        this.#connection = connection;
        for (const listener of this.#listeners) listener.subscription = undefined;
        void this.#followStatus(connection);
        void this.#followStream(connection);
        const error = await connection.closed();
        if (error) throw error;
      } catch (error) {
        if (failures % 60 === 0) this.observer.problem('connect', error);
      }
      this.#connection = undefined;
      this.#setConnected(false);
      await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  async #followStatus(connection: NatsConnection): Promise<void> {
    const statuses = connection.status();
    await this.#arrive(connection);
    for await (const { type, data, permissionContext } of statuses) {
      if (type === Events.Disconnect || type === DebugEvents.StaleConnection) this.#setConnected(false);
      else if (type === Events.Reconnect) await this.#arrive(connection);
      else if (type === Events.Error) {
        const isEvent = permissionContext?.subject.startsWith('tessera.');
        if (isEvent && permissionContext?.operation === 'publish') this.observer.dropped('refused');
        this.observer.problem(permissionContext?.subject ?? 'server', data);
      }
    }
  }

  /** A stream can be deleted or purged under a connection that stays up. */
  async #followStream(connection: NatsConnection): Promise<void> {
    while (!connection.isClosed()) {
      await sleep(STREAM_CHECK_MS, undefined, { ref: false });
      if (this.#connected && this.#mayCheckStream) await this.#checkStream(connection).catch(() => undefined);
    }
  }

  async #checkStream(connection: NatsConnection): Promise<void> {
    const before = this.#stream;
    this.#stream = await ensureStream(connection);
    if (before && wasWiped(before, this.#stream)) this.#losses++;
  }

  /** The server may have come back with its data wiped. Handovers work without the stream, so that is no failure. */
  async #arrive(connection: NatsConnection): Promise<void> {
    this.#subscribeAll();
    this.#mayCheckStream = true;
    await this.#checkStream(connection).catch((error: unknown) => {
      this.#mayCheckStream = !isRefusal(error);
      this.observer.problem('create the stream', error);
    });
    this.#arrivals++;
    this.#losses++;
    this.#setConnected(!connection.isClosed());
    this.#flush();
  }

  #setConnected(connected: boolean): void {
    if (connected === this.#connected) return;
    this.#connected = connected;
    if (!this.#closing.signal.aborted) this.observer.connectivity(connected);
  }

  #flush(): void {
    const connection = this.#connection;
    if (!this.#connected || !connection) return;
    for (const message of this.#outbox.splice(0)) {
      const confirmed = this.#send(connection, message).finally(() => this.#unconfirmed.delete(confirmed));
      this.#unconfirmed.add(confirmed);
    }
  }

  /** Subscribers get the event either way. The answer is the stream's, and says whether it has stored it. */
  async #send(connection: NatsConnection, { event, subject, payload }: Message): Promise<void> {
    if (Buffer.byteLength(payload) > (connection.info?.max_payload ?? Infinity)) {
      this.observer.dropped('refused');
      return this.observer.problem('publish', new Error(`an event on ${subject} is too large`));
    }
    this.observer.published(event);
    try {
      const answer = await connection.request(subject, payload, { timeout: ACK_MS });
      if (answer.json<{ error?: unknown }>().error) this.#losses++;
    } catch (error) {
      // Sending it again would only be refused again.
      if (!isRefusal(error)) this.#losses++;
    }
  }
}
