import { type Claim, appliedFields, foldManagedFields } from '@tessera/apply';
import { Pace, isApplied } from '@tessera/namespaces-plan';
import {
  type Kind,
  type KubeObject,
  type Stored,
  canonicalJson,
  describe,
  resourceName,
  sha256,
} from '@tessera/objects';
import type { Context, Requeue } from '@tessera/runtime';

/** A body that the server stored differently, and the version that it became. */
interface Rewritten {
  hash: string;
  resourceVersion: string;
}

const hashOf = (body: KubeObject): string => sha256(canonicalJson(body));
const namespaceOf = ({ metadata }: KubeObject): string => metadata.namespace ?? metadata.name;
const idOf = (kind: Kind, object: KubeObject): string =>
  `${resourceName(kind)}/${namespaceOf(object)}/${object.metadata.name}`;

function holds(object: Stored, body: KubeObject, { writer }: Context): boolean {
  return isApplied(body, object, appliedFields(object, writer.manager));
}

/**
 * Writes objects that are other people's, and so carry no hash of ours. It remembers what it sent, so that it does
 * not loop when admission rewrites a value, and slows down when another controller keeps undoing a write.
 */
export class Applier {
  readonly #pace = new Pace();
  /** By namespace, then by object. */
  readonly #rewritten = new Map<string, Map<string, Rewritten>>();

  /** Asks for another look if the name is taken, or if the write has to wait its turn. */
  async create(kind: Kind, body: KubeObject, context: Context): Promise<Requeue> {
    const hash = hashOf(body);
    const wait = this.#wait(kind, body, hash, context);
    if (wait) return wait;
    const stored = await context.writer.create(kind, body);
    // Taken a moment ago: the cache is about to show by what.
    if (!stored) return { requeueAfterMs: 1000 };
    context.log.info({ object: describe(body), action: 'created' }, 'applied');
    this.#remember(kind, stored, hash, holds(stored, body, context));
    return {};
  }

  /** Brings exactly this version of `live` to `body`, unless it is there already or has to wait its turn. */
  async apply(kind: Kind, live: Stored, body: KubeObject, claim: Claim, context: Context): Promise<Requeue> {
    const { writer, log } = context;
    const isSettled = (object: Stored): boolean =>
      holds(object, body, context) && !foldManagedFields(object, writer.manager, claim);
    if (isSettled(live)) return {};
    const hash = hashOf(body);
    const last = this.#rewritten.get(namespaceOf(body))?.get(idOf(kind, body));
    if (last?.hash === hash && last.resourceVersion === live.metadata.resourceVersion) return {};
    const wait = this.#wait(kind, body, hash, context);
    if (wait) return wait;

    let stored = await writer.takeOver(kind, live, claim);
    if (!holds(stored, body, context)) stored = await writer.apply(kind, stored, body, { exact: true });
    log.info({ object: describe(body), action: 'configured' }, 'applied');
    this.#remember(kind, stored, hash, isSettled(stored));
    return {};
  }

  forgetObject(kind: Kind, object: KubeObject): void {
    this.#pace.forget(idOf(kind, object));
    this.#rewritten.get(namespaceOf(object))?.delete(idOf(kind, object));
  }

  forgetNamespace(name: string): void {
    this.#rewritten.delete(name);
  }

  #wait(kind: Kind, body: KubeObject, hash: string, { log }: Context): Requeue | undefined {
    const requeueAfterMs = this.#pace.waitMs(idOf(kind, body), hash, performance.now());
    if (requeueAfterMs === 0) return undefined;
    log.warn({ object: describe(body) }, 'another writer keeps undoing this object');
    return { requeueAfterMs };
  }

  #remember(kind: Kind, stored: Stored, hash: string, asSent: boolean): void {
    const [id, namespace] = [idOf(kind, stored), namespaceOf(stored)];
    this.#pace.wrote(id, hash, performance.now());
    if (asSent) return;
    const rewritten = this.#rewritten.get(namespace) ?? new Map<string, Rewritten>();
    rewritten.set(id, { hash, resourceVersion: stored.metadata.resourceVersion });
    this.#rewritten.set(namespace, rewritten);
  }
}
