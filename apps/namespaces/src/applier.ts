import { type Claim, appliedFields, foldManagedFields } from '@tessera/apply';
import { isApplied } from '@tessera/namespaces-plan';
import {
  type Kind,
  type KubeObject,
  type Stored,
  canonicalJson,
  describe,
  resourceName,
  sha256,
} from '@tessera/objects';
import type { Context } from '@tessera/runtime';

interface Sent {
  hash: string;
  /** What the server made of it. */
  resourceVersion: string;
  at: number;
  /** How often in a row this same body had to be sent again soon after. */
  repeats: number;
}

const FREE_REPEATS = 5;
const LONGEST_PAUSE_MS = 60_000;

const hashOf = (body: KubeObject): string => sha256(canonicalJson(body));
const namespaceOf = ({ metadata }: KubeObject): string => metadata.namespace ?? metadata.name;
const idOf = (kind: Kind, { metadata }: KubeObject): string => `${resourceName(kind)}/${metadata.name}`;

/**
 * Applies to objects that are other people's, and so carry no hash of ours. It remembers what it sent, so that it
 * does not loop when admission rewrites a value, and slows down when another controller keeps undoing one.
 */
export class Applier {
  readonly #sent = new Map<string, Map<string, Sent>>();

  /** False if the name is taken. */
  async create(kind: Kind, body: KubeObject, { writer, log }: Context): Promise<boolean> {
    const stored = await writer.create(kind, body);
    if (!stored) return false;
    log.info({ object: describe(body), action: 'created' }, 'applied');
    if (!isApplied(body, stored, appliedFields(stored, writer.manager)))
      this.#remember(kind, body, stored, 0);
    return true;
  }

  /** Brings exactly this version of `live` to `body`, unless it is there already or has to wait its turn. */
  async apply(
    kind: Kind,
    live: Stored,
    body: KubeObject,
    claim: Claim,
    { writer, log }: Context,
  ): Promise<{ requeueAfterMs?: number }> {
    const holdsBody = (object: Stored): boolean =>
      isApplied(body, object, appliedFields(object, writer.manager));
    if (holdsBody(live) && !foldManagedFields(live, writer.manager, claim)) return {};

    const last = this.#sent.get(namespaceOf(body))?.get(idOf(kind, body));
    let repeats = 0;
    if (last?.hash === hashOf(body)) {
      if (last.resourceVersion === live.metadata.resourceVersion) return {};
      const sinceMs = performance.now() - last.at;
      const pauseMs =
        last.repeats < FREE_REPEATS
          ? 0
          : Math.min(1000 * 2 ** (last.repeats - FREE_REPEATS), LONGEST_PAUSE_MS);
      if (sinceMs < pauseMs) {
        log.warn({ object: describe(body) }, 'another writer keeps undoing this object');
        return { requeueAfterMs: pauseMs - sinceMs };
      }
      if (sinceMs < pauseMs + 5000) repeats = last.repeats + 1;
    }

    let stored = await writer.takeOver(kind, live, claim);
    if (!holdsBody(stored)) stored = await writer.apply(kind, stored, body, { exact: true });
    log.info({ object: describe(body), action: 'configured' }, 'applied');
    this.#remember(kind, body, stored, repeats);
    return {};
  }

  forgetObject(kind: Kind, object: KubeObject): void {
    this.#sent.get(namespaceOf(object))?.delete(idOf(kind, object));
  }

  forgetNamespace(name: string): void {
    this.#sent.delete(name);
  }

  #remember(kind: Kind, body: KubeObject, { metadata: { resourceVersion } }: Stored, repeats: number): void {
    const sent = this.#sent.get(namespaceOf(body)) ?? new Map<string, Sent>();
    sent.set(idOf(kind, body), { hash: hashOf(body), resourceVersion, at: performance.now(), repeats });
    this.#sent.set(namespaceOf(body), sent);
  }
}
