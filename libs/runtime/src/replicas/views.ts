// The caches as app code sees them, so that it never takes an outline for the object.
import { StaleError } from '@tessera/apply';
import { type Source, isOutline } from '@tessera/kube';
import { type KubeObject, type Stored, resourceName } from '@tessera/objects';
import type { CachedView, Caches } from '../declaration/declaration';
import type { Shares } from './shares';

/** A reconcile has read objects of which this replica has only outlines. It runs again once they are fetched. */
export class OutlinesRead extends StaleError {
  constructor(
    readonly source: Source,
    readonly outlines: readonly Stored[],
  ) {
    super(`${resourceName(source.kind)} are still being fetched`);
  }
}

type Sieve = <T extends Stored>(source: Source, found: T[]) => T[];

/** For reconciles. A read that finds an outline throws `OutlinesRead`. */
export function refusingOutlines(caches: Caches, shares: Shares): Caches {
  return sifted(caches, shares, (source, found) => {
    if (found.some(isOutline)) throw new OutlinesRead(source, found.filter(isOutline));
    return found;
  });
}

/** For mapping a change to keys. An outline is another replica's key, or one that is queued already. */
export function hidingOutlines(caches: Caches, shares: Shares): Caches {
  return sifted(caches, shares, (_source, found) => found.filter((object) => !isOutline(object)));
}

function sifted(caches: Caches, shares: Shares, sieve: Sieve): Caches {
  return {
    of<T extends KubeObject>(source: Source<T>): CachedView<T> {
      const view = caches.of(source);
      if (!shares.isSplit(source)) return view;
      return {
        served: view.served,
        get: (name) => sieve(source, [view.get(name) ?? []].flat() as Stored<T>[])[0],
        list: () => sieve(source, view.list()),
        by: (index, value) => sieve(source, view.by(index, value)),
      };
    },
  };
}
