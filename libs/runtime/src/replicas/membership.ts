import { randomUUID } from 'node:crypto';
import { StaleError, Writer } from '@tessera/apply';
import { type Cache, type Informer, messageOf } from '@tessera/kube';
import { type Lease, Leases, type ObjectName, type Stored, sha256, typeOf } from '@tessera/objects';
import type { Logger } from 'pino';
import type { Congestion } from '../queue/congestion';
import { hasRunOut } from './lease-clock';
import { Split } from './split';

const CONTROLLER_LABEL = 'tessera.dev/controller';
/** Its holder joined before its caches were full, and they still are not. */
const FILLING_ANNOTATION = 'tessera.dev/filling';
const DURATION_SECONDS = 15;
const RENEW_MS = 3000;
/** Writing stops this long after the last renewal was sent, which leaves the rest for requests under way. */
const WRITABLE_MS = 11_000;
/** What kept us from renewing may have kept the others too, so they get this long to return before we remove one. */
const GRACE_MS = 2 * RENEW_MS;
const ONLY_LATE_MS = 30_000;
const TICK_MS = 500;
/** With no tick for so long, the process stood still, and its watches with it. */
const FROZEN_MS = 5000;

export interface MembershipOptions {
  manager: string;
  replicaId: string;
  namespace: string;
  log: Logger;
  /** Times each write of the Lease. */
  congestion: Congestion;
  isFilling(): boolean;
  /** The set of keys that are ours may have changed. */
  onChange(): void;
  /** Some keys are to go to another replica. They stay ours until this resolves. */
  beforeHandover(): Promise<void>;
  /**
   * We were out. Called before we own anything again. No cache can be trusted, unless we were `onlyLate`: briefly,
   * with the watches running, and with our Lease in place to keep others from our keys.
   */
  onReturn(onlyLate: boolean): void;
  /** Another process has taken our Lease. */
  onReplaced(): void;
}

interface View {
  /** Each Lease's published split. */
  claims: Map<string, Split>;
  /** The split that the Leases call for. */
  split: Split;
}

type State =
  { step: 'outside' } | { step: 'member'; lease: Stored<Lease>; writableUntil: number } | { step: 'left' };

/**
 * Splits a controller's keys among its replicas, so that no key has two writers.
 *
 * A replica is a member while its Lease exists; the others delete one that has run out. Each publishes the split that
 * it works by. A key is ours when the members, and our own published split, give it to us and nobody else's published
 * split gives it to them. So a newcomer waits until the former owner has let go, or has run out.
 * The former owner uses that wait: it goes on publishing, and working by, the old split until it has finished.
 */
export class Membership {
  /** Changes whenever this replica was out for a while. Work begun in an earlier term must not write. */
  term = 0;
  #state: State = { step: 'outside' };
  #latest: View = { claims: new Map(), split: new Split([], 'bucket') };
  /** The view from before a replica joined, while we still work by it. */
  #handover: View | undefined;
  #returnedAt = -Infinity;
  #tickedAt = 0;
  #thawedAt = -Infinity;
  #digest = '';
  #error: string | undefined;
  #turn: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  readonly #name: ObjectName;
  readonly #holder: string;
  readonly #leases: Informer<Lease>;
  readonly #writer: Writer;

  constructor(
    private readonly cluster: Cache,
    private readonly options: MembershipOptions,
  ) {
    const { manager, replicaId, namespace } = options;
    this.#name = { namespace, name: `${manager}-${sha256(replicaId).slice(0, 10)}` };
    this.#holder = `${replicaId}_${randomUUID()}`;
    this.#writer = new Writer(cluster.client, manager);
    this.#leases = cluster.acquire({
      kind: Leases,
      namespace,
      labels: { matchLabels: { [CONTROLLER_LABEL]: manager } },
    });
    this.#leases.onProgress(() => this.#observe());
  }

  get size(): number {
    return this.#latest.split.members.length;
  }

  /** Resolves once the Leases have been listed, or have failed to be. */
  async known(): Promise<void> {
    const leases = this.#leases;
    while (!(await leases.until(() => leases.synced || leases.error !== undefined, WRITABLE_MS)));
  }

  /** Whether another replica holds a Lease and has its caches full. Undefined until the Leases are listed. */
  get hasWorkingPeer(): boolean | undefined {
    if (!this.#leases.synced) return undefined;
    return this.#leases
      .list()
      .some((lease) => lease.metadata.name !== this.#name.name && !saysFilling(lease));
  }

  /** The buckets with a key that is ours, or is about to be. Undefined while the Leases are being listed. */
  buckets(): Set<string> | undefined {
    if (!this.#leases.synced) return undefined;
    return new Set([this.#view(), this.#latest].flatMap(({ split }) => split.bucketsOf(this.#name.name)));
  }

  /** Why this replica may not write at all. */
  problem(): string | undefined {
    if (this.#isWritable() && this.#latest.claims.has(this.#name.name)) return undefined;
    const cause =
      this.#error ?? (this.#leases.error === undefined ? undefined : messageOf(this.#leases.error));
    return `this replica holds no Lease in ${this.#name.namespace}${cause ? `: ${cause}` : ' yet'}`;
  }

  get isHandingOver(): boolean {
    return this.#handover !== undefined;
  }

  /** Whether the shard is ours only until the handover ends. */
  isLosing(shard: string): boolean {
    return this.#latest.split.holderOf(shard) !== this.#name.name && this.owns(shard);
  }

  owns(shard: string): boolean {
    const me = this.#name.name;
    const { claims, split } = this.#view();
    if (split.holderOf(shard) !== me || !this.#isWritable() || !this.#latest.claims.has(me)) return false;
    for (const [member, claim] of claims) {
      if ((claim.holderOf(shard) === member) !== (member === me)) return false;
    }
    return true;
  }

  join(): void {
    if (this.#timer || this.#state.step === 'left') return;
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  /** Hands our keys over at once. Call it only when no reconcile is running. */
  async leave(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#turn;
    const state = this.#state;
    this.#state = { step: 'left' };
    if (state.step === 'member') await this.#writer.delete(Leases, state.lease, { exact: true });
  }

  #isWritable(): boolean {
    return this.#state.step === 'member' && performance.now() < this.#state.writableUntil;
  }

  #view(): View {
    return this.#handover ?? this.#latest;
  }

  /** Safe only while our Lease has claimed these keys without a break: then nobody else can have begun on them. */
  #handOver(before: View): void {
    const state = this.#state;
    const published = [
      before.claims.get(this.#name.name),
      state.step === 'member' ? Split.publishedIn(state.lease) : undefined,
    ];
    if (!this.#isWritable() || published.some((split) => split?.id !== before.split.id)) return;
    this.#handover = before;
    void this.options.beforeHandover().finally(() => {
      if (this.#handover !== before) return;
      this.#handover = undefined;
      this.options.onChange();
      this.#tick();
    });
  }

  #observe(): void {
    const before = this.#view();
    const leases = this.#leases.synced ? this.#leases.list() : [];
    // Starts the clock of each version as it arrives.
    for (const lease of leases) hasRunOut(lease);
    const counts = ({ metadata, spec }: Lease): boolean =>
      metadata.name !== this.#name.name || spec?.holderIdentity === this.#holder;
    const held = leases.filter(counts);
    const claims = new Map(held.map((lease) => [lease.metadata.name, Split.publishedIn(lease)]));
    const split = Split.among(this.#name.name, held);
    const claimed = [...claims].map(([member, { id }]) => `${member} ${id}`).sort();
    const digest = JSON.stringify([this.#leases.synced, split.id, claimed]);
    if (digest === this.#digest) return;
    this.#digest = digest;
    this.#latest = { claims, split };
    if (!claims.has(this.#name.name)) this.#handover = undefined;
    else if (!this.#handover && split.takesFromMembersOf(before.split)) this.#handOver(before);
    this.options.onChange();
    this.#tick();
  }

  #tick(): void {
    this.#noteTick();
    if (!this.#timer || this.#turn) return;
    this.#turn = this.#step()
      .then(
        () => (this.#error = undefined),
        (error: unknown) => {
          if (error instanceof StaleError || messageOf(error) === this.#error) return;
          this.#error = messageOf(error);
          this.options.log.warn({ error: this.#error }, 'could not keep the Lease');
        },
      )
      .then(() => (this.#turn = undefined));
  }

  #noteTick(): void {
    const now = performance.now();
    if (now - this.#tickedAt > FROZEN_MS) this.#thawedAt = now;
    this.#tickedAt = now;
  }

  async #step(): Promise<void> {
    const state = this.#state;
    if (state.step === 'outside' && this.#leases.synced) return this.#enter();
    if (state.step !== 'member') return;
    const due = performance.now() >= state.writableUntil - WRITABLE_MS + RENEW_MS;
    const outdated =
      this.#leases.synced &&
      (Split.publishedIn(state.lease).id !== this.#view().split.id ||
        (saysFilling(state.lease) && !this.options.isFilling()));
    if (due || outdated || this.options.congestion.wantsRenewal) await this.#renew(state.lease);
    if (!this.#isWritable() || performance.now() < this.#returnedAt + GRACE_MS) return;
    const expired = this.#leases
      .list()
      .find((lease) => lease.metadata.name !== this.#name.name && hasRunOut(lease));
    // The exact version: if our watch is behind and its holder has renewed, nothing is deleted.
    if (expired && this.#leases.synced && (await this.#writer.delete(Leases, expired, { exact: true }))) {
      this.options.log.info(
        { holder: expired.spec?.holderIdentity },
        'removed a replica whose Lease ran out',
      );
    }
  }

  /** A Lease of our name is our own from before a restart, so there is nobody to wait for. */
  async #enter(): Promise<void> {
    const sent = performance.now();
    const former = await this.cluster.client.get(Leases, this.#name);
    const lease = await this.#write(former);
    if (lease) this.#hold(lease, sent);
  }

  async #renew(held: Stored<Lease>): Promise<void> {
    const sent = performance.now();
    try {
      const lease = await this.#write(held);
      if (lease) this.#hold(lease, sent);
    } catch (error) {
      if (!(error instanceof StaleError)) throw error;
      const lease = await this.cluster.client.get(Leases, this.#name);
      const isOurs = lease?.spec?.holderIdentity === this.#holder;
      // One that is ours under another UID was deleted, and restored from a backup.
      if (!lease || (isOurs && lease.metadata.uid !== held.metadata.uid)) this.#state = { step: 'outside' };
      else if (!isOurs) {
        this.#state = { step: 'left' };
        this.options.onReplaced();
        // An earlier renewal went through and its reply was lost.
      } else if (this.#state.step === 'member') this.#state = { ...this.#state, lease };
    }
  }

  #write(former: Stored<Lease> | undefined): Promise<Stored<Lease> | undefined> {
    return this.options.congestion.timeRenewal(() =>
      former
        ? this.#writer.apply(Leases, former, this.#body(), { exact: true })
        : this.#writer.create(Leases, this.#body()),
    );
  }

  #hold(lease: Stored<Lease>, sent: number): void {
    const wasOut = !this.#isWritable();
    if (wasOut) this.#handover = undefined;
    if (wasOut && this.term++ > 0) {
      this.#returnedAt = performance.now();
      this.options.onReturn(this.#wasOnlyLate());
    }
    this.#state = { step: 'member', lease, writableUntil: sent + WRITABLE_MS };
    if (wasOut) this.options.onChange();
  }

  #wasOnlyLate(): boolean {
    this.#noteTick();
    if (this.#state.step !== 'member') return false;
    const { writableUntil } = this.#state;
    return this.#thawedAt < writableUntil - WRITABLE_MS && performance.now() - writableUntil < ONLY_LATE_MS;
  }

  #body(): Lease {
    return {
      ...typeOf(Leases),
      metadata: {
        ...this.#name,
        labels: { [CONTROLLER_LABEL]: this.options.manager },
        annotations: {
          ...this.#view().split.annotationsFor(this.#name.name),
          ...(this.options.isFilling() && { [FILLING_ANNOTATION]: 'true' }),
        },
      },
      spec: {
        holderIdentity: this.#holder,
        leaseDurationSeconds: DURATION_SECONDS,
        renewTime: new Date().toISOString().replace('Z', '000Z'),
      },
    };
  }
}

function saysFilling({ metadata }: Lease): boolean {
  return metadata.annotations?.[FILLING_ANNOTATION] !== undefined;
}
