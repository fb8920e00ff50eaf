// Promise 4.
import { currentCondition, describe, isTerminating } from '@tessera/objects';
import { type History, describeRequest } from '../history';

const JOB_SUFFIXES = { AssetsPushed: 'pushcache', CachePurged: 'cachebust' };
/** Answered before the body is read, so the audit log has none. A server that is starting answers so for a moment. */
const TURNED_AWAY = [401, 403, 429];

export function blindDeletes({ requests }: History): string[] {
  return requests
    .filter(({ app, verb }) => app && verb.startsWith('delete'))
    .filter(({ body, code }) => body !== undefined || !TURNED_AWAY.includes(code))
    .filter(({ body }) => !(body as { preconditions?: { uid?: string } } | undefined)?.preconditions?.uid)
    .map(describeRequest);
}

/** It makes no difference who deleted it: the garbage collector acts on references that controllers wrote. */
export function surpriseDeletes({ changes, dispensable }: History): string[] {
  return changes.flatMap(({ before, after }) =>
    before &&
    !isTerminating(before) &&
    (!after || isTerminating(after)) &&
    !dispensable.has(before.metadata.uid)
      ? `${describe(before)} should have stayed`
      : [],
  );
}

export function terminatingJobsCounted({ objects }: History): string[] {
  const leaving = new Set(objects.filter(isTerminating).map(describe));
  return objects
    .filter((object) => object.kind === 'Frontend' && !isTerminating(object))
    .flatMap((frontend) =>
      Object.entries(JOB_SUFFIXES).flatMap(([type, suffix]) => {
        const { namespace, name } = frontend.metadata;
        const job = describe({ kind: 'Job', metadata: { namespace, name: `${name}-frontend-${suffix}` } });
        return currentCondition(frontend, type)?.reason === 'Completed' && leaving.has(job)
          ? `${type} of ${describe(frontend)} rests on ${job}, which is being deleted`
          : [];
      }),
    );
}
