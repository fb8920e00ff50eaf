import { type Announcement, type CloudEvent, type Contract, digestOf, tells, topicOf } from '@tessera/events';
import { isOutline, reaches } from '@tessera/kube';
import { type Stored, keyOf, nameOf } from '@tessera/objects';
import type { Declaration } from '../declaration/declaration';
import type { Services } from '../process/services';
import { standingFacts } from './facts';

/** One version of an object, and the digests of its facts. */
interface Told {
  uid: string;
  version: string;
  digests: string;
  /** All were sent by this process, or found in the stream. Otherwise some are only taken to be there. */
  sure: boolean;
}

/** By topic, the last event that the stream holds. */
export type LastEvents = Map<string, Pick<CloudEvent, 'digest' | 'data' | 'resourceversion'>>;

/** Awaited before each object, so that edits get their turns. */
export type Pace = () => Promise<void>;

/**
 * Keeps the stream in step with the status of one reconciler's objects. What a write changes is published at once.
 * Any other difference between status and what was told is a doubt, which only a look at the stream settles.
 */
export class Announcer {
  readonly #told = new Map<string, Told>();
  readonly #unchecked = new Set<string>();
  /** By topic, the digests published since the stream began to be read. */
  #sentMeanwhile: Map<string, string> | undefined;

  constructor(
    private readonly declaration: Declaration,
    private readonly services: Services,
    private readonly owns: (object: Stored) => boolean,
  ) {}

  /** Call once, when the caches are full. */
  connect(): void {
    if (!this.#hasWork) return;
    this.services.cluster.acquire(this.declaration.for).onChange((before, after) => {
      const object = after ?? before;
      if (object) this.#unchecked.add(keyOf(object.metadata));
    });
  }

  /** This replica has written the object. */
  wrote(before: Stored, after: Stored): void {
    if (!this.#hasWork) return;
    const told = this.#toldOf(after);
    if (told && reaches(told.version, after.metadata.resourceVersion)) return;
    const isBehind = told && !reaches(before.metadata.resourceVersion, told.version);
    const stood = isBehind ? told.digests : digestsOf(this.#factsOf(before));
    const facts = this.#factsOf(after);
    const isOld = (digest: string): boolean => stood.includes(digest);
    for (const fact of facts) if (!isOld(digestOf(fact))) this.#publish(after, fact);
    this.#note(after, facts, stood === '' || (told?.sure === true && told.digests === stood));
  }

  /** The keys have been dealt anew. */
  rebalance(): void {
    if (!this.#hasWork) return;
    for (const object of this.services.caches.of(this.declaration.for).list()) {
      const key = keyOf(object.metadata);
      if (this.owns(object)) this.#unchecked.add(key);
      else this.#told.delete(key);
    }
  }

  /** The stream may lack anything. */
  doubtAll(): void {
    for (const told of this.#told.values()) told.sure = false;
    this.rebalance();
  }

  /** The objects whose facts may be missing from the stream. None until all are fetched, so that one pass does. */
  async doubts(pace: Pace): Promise<Stored[]> {
    const doubts: Stored[] = [];
    for (const key of [...this.#unchecked]) {
      await pace();
      const object = this.#doubt(key);
      if (object && isOutline(object)) return [];
      if (object) doubts.push(object);
    }
    return doubts;
  }

  /** The contracts of these objects' facts. */
  contractsOf(objects: readonly Stored[]): Set<Contract> {
    return new Set(objects.flatMap((object) => this.#factsOf(object).map(({ contract }) => contract)));
  }

  /** Publishes those facts of the objects that are not the stream's last word on their topic. */
  async settle(objects: readonly Stored[], reading: Promise<LastEvents>, pace: Pace): Promise<void> {
    const sent = (this.#sentMeanwhile = new Map<string, string>());
    try {
      const last = await reading;
      for (const { metadata } of objects) {
        await pace();
        const object = this.#doubt(keyOf(metadata));
        if (object?.metadata.uid === metadata.uid && !isOutline(object))
          await this.#settleOne(object, last, sent);
      }
    } finally {
      this.#sentMeanwhile = undefined;
    }
  }

  async #settleOne(object: Stored, last: LastEvents, sent: Map<string, string>): Promise<void> {
    const { uid, resourceVersion } = object.metadata;
    const facts = this.#factsOf(object);
    const missing = facts.filter((fact) => {
      const topic = topicOf(uid, fact);
      const event = last.get(topic);
      return sent.has(topic) ? sent.get(topic) !== digestOf(fact) : !event || !tells(event, fact);
    });
    const isOvertaken = (fact: Announcement): boolean =>
      !reaches(resourceVersion, last.get(topicOf(uid, fact))?.resourceversion ?? '0');
    if (missing.some(isOvertaken)) {
      // Either the cache is behind the key's last holder, or the event is untrue. Only the server can say which.
      // A list, because a reconciler need not have the right to get.
      const { name, namespace } = object.metadata;
      const live = await this.services.cluster.client.list({
        kind: this.declaration.for.kind,
        namespace,
        name,
      });
      if (live.items[0]?.metadata.resourceVersion !== resourceVersion) return;
      if (this.#doubt(keyOf(object.metadata)) !== object) return;
    }
    for (const fact of missing) {
      this.#publish(object, fact);
      this.services.metrics.eventsRecovered.inc({ event: fact.contract.name });
    }
    this.#note(object, facts, true);
  }

  get #hasWork(): boolean {
    const { conditions } = this.declaration;
    return this.services.bus.enabled && (conditions.length > 0 || this.declaration.announces !== undefined);
  }

  #doubt(key: string): Stored | undefined {
    const object = this.services.caches.of(this.declaration.for).get(nameOf(key));
    if (object && this.owns(object)) {
      if (isOutline(object)) return object;
      const told = this.#toldOf(object);
      if (told && !reaches(object.metadata.resourceVersion, told.version)) return undefined;
      const digests = digestsOf(this.#factsOf(object));
      if (digests !== '' && !(told?.sure && told.digests === digests)) return object;
    } else this.#told.delete(key);
    this.#unchecked.delete(key);
    return undefined;
  }

  #toldOf({ metadata }: Stored): Told | undefined {
    const told = this.#told.get(keyOf(metadata));
    return told?.uid === metadata.uid ? told : undefined;
  }

  #note({ metadata }: Stored, facts: Announcement[], sure: boolean): void {
    const { uid, resourceVersion: version } = metadata;
    this.#told.set(keyOf(metadata), { uid, version, digests: digestsOf(facts), sure });
    this.#unchecked.add(keyOf(metadata));
  }

  #publish(object: Stored, fact: Announcement): void {
    this.#sentMeanwhile?.set(topicOf(object.metadata.uid, fact), digestOf(fact));
    this.services.bus.publish(object, fact);
  }

  /** One object that breaks the declaration must not silence the others. */
  #factsOf(object: Stored): Announcement[] {
    try {
      return standingFacts(this.declaration, object);
    } catch (err) {
      this.services.log.error({ err, key: keyOf(object.metadata) }, 'could not read the facts in a status');
      return [];
    }
  }
}

function digestsOf(facts: readonly Announcement[]): string {
  return facts.map(digestOf).join();
}
