import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject, Stored } from '@tessera/objects';
import type { Client } from '../client/client';
import { ApiError, UnreadableEventError, hasCode } from '../client/errors';
import { Copy } from './copy';
import { Gaps } from './gaps';
import type { Part } from './part';
import { type Source, covers } from './source';
import { reaches } from './versions';

export interface InformerOptions {
  /** The shortest life of one watch request. It bounds how long a silent connection goes unnoticed. */
  watchTimeoutSeconds?: number;
  /** Told of failed requests, and of trims, listeners and indexes that throw. */
  onError?(source: Source, error: unknown): void;
  /** Whether a kind that was served can have gone. If not, a 404 is an error, and the copy is kept. */
  mayHaveGone?(source: Source): boolean;
}

type State =
  | { step: 'list' }
  | { step: 'watch' }
  /** The kind is not served. Nothing is sent until `relist` says that this may have changed. */
  | { step: 'absent' };

const MAX_BACKOFF_MS = 5000;
/** A new CRD is served a moment after it is announced. */
const LISTS_BEFORE_ABSENT = 4;
/** Watches that keep ending at once may all meet the same event that cannot be sent. A list gets past it. */
const FAILURES_BEFORE_LIST = 5;
/** That a watch opens proves nothing. After a failure it is asked to end this soon, which shows that it delivers. */
const TRIAL_WATCH_SECONDS = 2;
const MIN_STALE_MS = 5000;
/** Most of such a page is dropped at once. That is free if it is small enough to die in V8's young generation. */
const PART_PAGE_SIZE = 100;
/** The server's cache knows no pages, so it is asked for only so many values of a part's label at a time. */
const FILLED_AT_ONCE = 8;

/**
 * Keeps a copy of a source current, by list and watch, through any failure of the connection or the server.
 * With a `part`, it keeps only that. No listener is told of what comes or goes because the part has changed.
 */
export class Informer<T extends KubeObject = KubeObject> extends Copy<T> {
  /** False while the server does not know the kind. */
  served = true;
  /** Why the copy may be out of date, until a request succeeds again. */
  error: unknown;
  /** When a list, an event or the orderly end of a watch last showed the copy current, by `performance.now()`. */
  lastContact = performance.now();
  /** How often it has listed what it used to leave out. */
  fills = 0;

  readonly #observers = new Set<() => void>();
  readonly #gaps: Gaps;
  #state: State = { step: 'list' };
  #interrupt = new AbortController();
  #version = '0';
  #synced = false;
  #stopped = false;
  #failures = 0;
  #failingSince: number | undefined;
  #listsLeft = 1;

  constructor(
    private readonly client: Client,
    source: Source<T>,
    private readonly options: InformerOptions = {},
    part?: Part<T>,
  ) {
    super(source, part, (error) => options.onError?.(source, error));
    this.#gaps = new Gaps(part?.leftOut);
  }

  /** True once the copy is complete, and false again during a `relist`. */
  get synced(): boolean {
    return this.#synced;
  }

  /** True once every try to follow the server has failed for half a watch timeout. */
  get stale(): boolean {
    const limitMs = Math.max(this.#watchSeconds * 500, MIN_STALE_MS);
    return this.#failingSince !== undefined && performance.now() - this.#failingSince > limitMs;
  }

  get #watchSeconds(): number {
    return this.options.watchTimeoutSeconds ?? 60;
  }

  /** Whether every change up to this resourceVersion is in the copy. */
  hasSeen(resourceVersion: string): boolean {
    return reaches(this.#version, resourceVersion);
  }

  /** Whether the watch brings this version of an object. */
  covers(object: KubeObject): boolean {
    return covers(this.source, object) && !this.#gaps.excludes(object);
  }

  /** Whether the objects with this value of the part's label are left out, or have yet to be listed. */
  lacks(value: string): boolean {
    return this.served && this.#gaps.lacks(value);
  }

  /** Lets go of what has left the part, and lists what the watch used to leave out. Outlines stay outlines. */
  repart(): void {
    if (!this.part) return;
    const hasShrunk = this.#gaps.open();
    this.narrow((object) => this.#gaps.excludes(object));
    const { step } = this.#state;
    // A first list starts over too, or replicas that start together would each read what is the others' by now.
    const isOutdated =
      step === 'watch' ? hasShrunk || this.#gaps.toFill().length > 0 : hasShrunk && !this.#synced;
    if (isOutdated) this.#interrupt.abort();
  }

  /** A live list of whole objects, in the form in which they are cached. */
  async fetch(scope: Pick<Source, 'namespace' | 'name'>): Promise<Stored<T>[]> {
    const trim = (object: Stored<T>): Stored<T> => this.compact(object);
    return (await this.client.list({ ...this.source, ...scope, trim })).items;
  }

  /** Like `onChange`, but also called when `synced`, `served`, `stale`, `error` or `fills` may have changed. */
  onProgress(observer: () => void): () => void {
    this.#observers.add(observer);
    return () => this.#observers.delete(observer);
  }

  /** Resolves to true as soon as `condition` holds, or to false at the timeout or on `stop`. */
  until(condition: () => boolean, timeoutMs: number): Promise<boolean> {
    if (condition() || this.#stopped) return Promise.resolve(condition());
    return new Promise((resolve) => {
      const finish = (met: boolean): void => {
        clearTimeout(timer);
        remove();
        resolve(met);
      };
      const timer = setTimeout(finish, timeoutMs, false);
      const remove = this.onProgress(() => {
        if (condition() || this.#stopped) finish(condition());
      });
    });
  }

  start(): this {
    void this.#run();
    return this;
  }

  stop(): void {
    this.#stopped = true;
    this.#interrupt.abort();
    this.#progress();
  }

  /** Distrusts the copy and lists again: after a long pause, or when the kind's CRD came or went. */
  relist({ expectServed = false } = {}): void {
    this.#synced = false;
    this.#state = { step: 'list' };
    this.#listsLeft = expectServed ? LISTS_BEFORE_ABSENT : 1;
    this.#failures = 0;
    this.#interrupt.abort();
    this.#progress();
  }

  /** Watches on from the same version over a new connection, as the present one may have died unnoticed. */
  reconnect(): void {
    if (this.#state.step === 'watch') this.#interrupt.abort();
  }

  /** The kind's CRD came or changed. A 404 that is already on its way must not have the last word. */
  expectServed(): void {
    if (this.served) this.#listsLeft = LISTS_BEFORE_ABSENT;
    else this.relist({ expectServed: true });
  }

  async #run(): Promise<void> {
    if (this.part) await this.part.known;
    while (!this.#stopped) {
      const { signal } = (this.#interrupt = new AbortController());
      try {
        const next = await this.#step(signal);
        if (!signal.aborted) this.#state = next;
      } catch (error) {
        if (!signal.aborted) await this.#recover(error, signal);
      }
    }
  }

  #step(signal: AbortSignal): Promise<State> {
    switch (this.#state.step) {
      case 'list':
        return this.#list(signal);
      case 'watch':
        return this.#gaps.toFill().length > 0 ? this.#fill(signal) : this.#watch(signal);
      case 'absent':
        return new Promise((resolve) => signal.addEventListener('abort', () => resolve({ step: 'list' })));
    }
  }

  async #list(signal: AbortSignal): Promise<State> {
    const leftOut = this.#gaps.unwanted();
    const source = this.#gaps.without(this.#compactSource(), leftOut);
    const listed = await this.client.list(source, signal).catch((error: unknown) => {
      if (hasCode(error, 404) && this.#mayBeAbsent() && --this.#listsLeft <= 0) return undefined;
      throw error;
    });
    signal.throwIfAborted();
    if (this.#gaps.toFill().length > 0) this.fills++;
    this.#gaps.listedWithout(leftOut);
    this.replace(listed?.items ?? []);
    // The part may have changed since the first page.
    this.repart();
    this.served = listed !== undefined;
    this.#synced = true;
    this.#heard(listed?.resourceVersion);
    return { step: listed ? 'watch' : 'absent' };
  }

  async #fill(signal: AbortSignal): Promise<State> {
    const list = (values: string[], anyVersion: boolean) =>
      this.client.list(this.#gaps.only(this.#compactSource(), values), signal, { anyVersion });
    // For a consistent list, many servers read every object of the kind from etcd, which takes seconds.
    let values = this.#gaps.toFill().slice(0, FILLED_AT_ONCE);
    let listed = await list(values, true);
    signal.throwIfAborted();
    // The watch would never bring what lies between an older list and its own version.
    if (!reaches(listed.resourceVersion, this.#version))
      listed = await list((values = this.#gaps.toFill()), false);
    signal.throwIfAborted();
    this.#gaps.filled(values, listed.resourceVersion);
    this.widen(listed.items);
    this.fills++;
    this.#progress();
    return { step: 'watch' };
  }

  #compactSource(): Source<T> {
    const { source, part } = this;
    const trim = (object: Stored<T>): Stored<T> => this.outline(object) ?? this.compact(object);
    return { ...source, trim, pageSize: source.pageSize ?? (part && PART_PAGE_SIZE) };
  }

  #mayBeAbsent(): boolean {
    const wasServed = this.served && this.hasSeen('1');
    return !wasServed || (this.options.mayHaveGone?.(this.source) ?? true);
  }

  async #watch(signal: AbortSignal): Promise<State> {
    let opened = Infinity;
    const lasted = (): boolean => performance.now() - opened >= 500;
    const seconds = Math.max(1, Math.round(this.#watchSeconds * (1 + Math.random() / 2)));
    const events = this.client.watch(this.#gaps.without(this.#compactSource()), {
      resourceVersion: this.#version,
      timeoutSeconds: this.#failingSince === undefined ? seconds : Math.min(seconds, TRIAL_WATCH_SECONDS),
      signal,
      onOpen: () => {
        opened = performance.now();
        this.error = undefined;
        this.#progress();
      },
    });
    try {
      for await (const { type, object } of events) {
        signal.throwIfAborted();
        if (type !== 'BOOKMARK' && !this.#gaps.isOldNews(object, this.get(object.metadata))) {
          if (type === 'DELETED') this.remove(object.metadata);
          else this.put(object);
        }
        this.#failures = 0;
        this.#heard(object.metadata.resourceVersion);
      }
    } catch (error) {
      if (lasted()) this.#failures = 0;
      const answered = opened < Infinity || hasCode(error, 500);
      if (answered && this.#failures >= FAILURES_BEFORE_LIST) this.#state = { step: 'list' };
      throw error;
    }
    if (lasted()) {
      this.#failures = 0;
      this.#heard();
      return { step: 'watch' };
    }
    // A server that is shutting down ends each watch at once, and must not be asked in a tight loop.
    await this.#backOff(signal);
    return { step: this.#failures < FAILURES_BEFORE_LIST ? 'watch' : 'list' };
  }

  async #recover(error: unknown, signal: AbortSignal): Promise<void> {
    const listing = this.#state.step === 'list';
    const expected = hasCode(error, 410) || (hasCode(error, 404) && (!listing || this.#mayBeAbsent()));
    // 410: the version has expired. 504: it is ahead of a restored server. 404: the CRD has gone.
    if (hasCode(error, 404, 410, 504) || error instanceof UnreadableEventError)
      this.#state = { step: 'list' };
    if (!expected) {
      this.error = error;
      this.options.onError?.(this.source, error);
    }
    await this.#backOff(signal, error instanceof ApiError ? error.retryAfterMs : undefined);
  }

  async #backOff(signal: AbortSignal, atLeastMs = 0): Promise<void> {
    this.#failingSince ??= performance.now();
    this.#progress();
    const ms = Math.min(100 * 2 ** this.#failures++, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2);
    await sleep(Math.max(ms, atLeastMs), undefined, { signal }).catch(() => undefined);
  }

  #heard(version = this.#version): void {
    this.#version = version;
    this.error = undefined;
    this.#failingSince = undefined;
    this.lastContact = performance.now();
    this.#progress();
  }

  #progress(): void {
    for (const observer of this.#observers) this.contain(observer);
  }
}
