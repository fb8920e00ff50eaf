import { ApiError, type ApiRequest, type Client, hasCode, isRefusal, pathOf } from '@tessera/kube';
import {
  APPLIED_ANNOTATION,
  type Claim,
  type Kind,
  type KubeObject,
  type Stored,
  describe,
  foldManagedFields,
  typeOf,
} from '@tessera/objects';
import { withoutSecretValues } from './mask';

/** The object is no longer the one that the write was decided on. Look again; this is no failure. */
export class StaleError extends Error {
  override readonly name = 'StaleError';
}

/** What a cache has to catch up with before the same object is judged again. */
export type Write =
  /** The server stored this version. */
  | { effect: 'stored'; kind: Kind; object: Stored }
  /** This version is history: we deleted it, or found that somebody had changed it. */
  | { effect: 'outdated'; kind: Kind; object: Stored };

export interface WriterOptions {
  /** Called just before each request leaves. It throws when this process may no longer write. */
  fence?(): void;
  onWrite?(write: Write): void;
}

export interface WriteOptions {
  /** The server validates, admits and answers, but stores nothing. */
  dryRun?: boolean;
  /** Unknown fields are refused instead of dropped. An apply always refuses them. */
  strict?: boolean;
}

export interface ApplyOptions extends WriteOptions {
  /** Also require the live object's resourceVersion, for a body that was built from it. */
  exact?: boolean;
  /** Applies as `<manager>-<suffix>`, a second owner. */
  managerSuffix?: string;
}

export type JsonPatch = { op: 'add' | 'remove' | 'replace' | 'test'; path: string; value?: unknown }[];

const APPLY = 'application/apply-patch+yaml';

/**
 * The only code that writes to the API server. Every method names the exact object that it means, so a stale
 * cache or a re-created object ends in a `StaleError`, never in a wrong write. Other refusals are `ApiError`s,
 * and so is whatever admission denies: with 403 where its own code would not pass for a refusal.
 */
export class Writer {
  constructor(
    private readonly client: Client,
    readonly manager: string,
    private readonly options: WriterOptions = {},
  ) {}

  /**
   * Creates by apply, so that later applies can remove what this one set. Never adopts: if the name is taken it
   * changes nothing and returns undefined. Relies on the server checking `resourceVersion` only when the object
   * exists, which is undocumented and pinned by a test.
   */
  create<T extends KubeObject>(
    kind: Kind<T>,
    body: KubeObject,
    options: WriteOptions = {},
  ): Promise<Stored<T> | undefined> {
    const guarded = { ...body, metadata: { ...body.metadata, resourceVersion: '1' } };
    return unlessTaken(
      this.#store(
        kind,
        { method: 'PATCH', path: pathOf(kind, body.metadata), contentType: APPLY, body: guarded },
        options,
      ),
    );
  }

  /**
   * Applies `body` to the live object, with force. Never re-creates one that has gone. Fields that this manager
   * applied before and `body` lacks are removed. Empty metadata lists and maps are left out: on a custom resource
   * they would move the resourceVersion every time.
   */
  apply<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored,
    body: KubeObject,
    options: ApplyOptions = {},
  ): Promise<Stored<T>> {
    const { uid, resourceVersion } = live.metadata;
    const stated = Object.entries(body.metadata).filter(
      ([, value]) => typeof value !== 'object' || Object.keys(value as object).length > 0,
    );
    const metadata = { ...Object.fromEntries(stated), uid, ...(options.exact && { resourceVersion }) };
    return this.#change(
      kind,
      live,
      { method: 'PATCH', path: pathOf(kind, live.metadata), contentType: APPLY, body: { ...body, metadata } },
      options,
    );
  }

  /**
   * Applies this manager's whole part of the status; undefined withdraws it. Guarded by resourceVersion, because
   * the status subresource accepts a wrong `uid`.
   */
  applyStatus<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored,
    status: object | undefined,
  ): Promise<Stored<T>> {
    const { name, namespace, resourceVersion } = live.metadata;
    const body = { ...typeOf(kind), metadata: { name, namespace, resourceVersion }, status };
    return this.#change(kind, live, {
      method: 'PATCH',
      path: pathOf(kind, live.metadata, 'status'),
      contentType: APPLY,
      body,
    });
  }

  /** Creates by POST; undefined if the name is taken. Its fields outlive later applies, so prefer `create`. */
  post<T extends KubeObject>(
    kind: Kind<T>,
    body: KubeObject,
    options: WriteOptions = {},
  ): Promise<Stored<T> | undefined> {
    return unlessTaken(
      this.#store(
        kind,
        { method: 'POST', path: pathOf(kind, { namespace: body.metadata.namespace }), body },
        options,
      ),
    );
  }

  /** Replaces exactly this version of the object. It overrides every manager: only for what an apply cannot say. */
  replace<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored,
    body: KubeObject,
    options: WriteOptions = {},
  ): Promise<Stored<T>> {
    const { uid, resourceVersion } = live.metadata;
    const guarded = { ...body, metadata: { ...body.metadata, uid, resourceVersion } };
    return this.#change(
      kind,
      live,
      { method: 'PUT', path: pathOf(kind, live.metadata), body: guarded },
      options,
    );
  }

  /** A JSON patch of exactly this version of the object. */
  patch<T extends KubeObject>(kind: Kind<T>, live: Stored, patch: JsonPatch): Promise<Stored<T>> {
    return this.#patch(kind, live, [
      { op: 'test', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion },
      ...patch,
    ]);
  }

  /**
   * Deletes the object with this UID, and lets the garbage collector take what it owns. False if it had gone
   * already. It may still be terminating afterwards. With `exact`, it must also be unchanged.
   */
  async delete(kind: Kind, live: Stored, { exact = false } = {}): Promise<boolean> {
    const { uid, resourceVersion } = live.metadata;
    const body = {
      propagationPolicy: 'Background',
      preconditions: { uid, ...(exact && { resourceVersion }) },
    };
    try {
      await this.#send({ method: 'DELETE', path: pathOf(kind, live.metadata), body });
    } catch (error) {
      if (!hasCode(error, 404)) throw this.#explain(error, kind, live);
      this.options.onWrite?.({ effect: 'outdated', kind, object: live });
      return false;
    }
    this.options.onWrite?.({ effect: 'outdated', kind, object: live });
    return true;
  }

  /** Appends one finalizer. Never loses one that somebody adds at the same moment, and leaves `spec` alone. */
  async addFinalizer<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored<T>,
    finalizer: string,
  ): Promise<Stored<T>> {
    const { uid, generation, finalizers } = live.metadata;
    if (finalizers?.includes(finalizer)) return live;
    const path = '/metadata/finalizers';
    const add: JsonPatch = [{ op: 'add', path, value: [...(finalizers ?? []), finalizer] }];
    if (generation === undefined) return this.patch(kind, live, add);
    // A status that somebody has written meanwhile is no reason to fail. An edit or a deletion moves the generation.
    return this.#patch(kind, live, [
      { op: 'test', path: '/metadata/uid', value: uid },
      { op: 'test', path: '/metadata/generation', value: generation },
      { op: 'test', path, value: finalizers ?? null },
      ...add,
    ]);
  }

  /** Removes that one finalizer, whichever manager holds it; an apply could not. */
  async removeFinalizer<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored<T>,
    finalizer: string,
  ): Promise<Stored<T>> {
    const index = live.metadata.finalizers?.indexOf(finalizer) ?? -1;
    if (index < 0) return live;
    const path = `/metadata/finalizers/${index}`;
    const released = await this.#patch(kind, live, [
      { op: 'test', path: '/metadata/uid', value: live.metadata.uid },
      { op: 'test', path, value: finalizer },
      { op: 'remove', path },
    ]);
    // When that ends the object's life, the reply still has the old resourceVersion.
    this.options.onWrite?.({ effect: 'outdated', kind, object: live });
    return released;
  }

  /**
   * Moves the claimed fields to this manager, so that the next apply removes those it does not set. Sends nothing
   * if there is nothing to claim. `live` must have its managedFields whole, not trimmed.
   */
  async takeOver<T extends KubeObject>(kind: Kind<T>, live: Stored<T>, claim: Claim): Promise<Stored<T>> {
    const value = foldManagedFields(live, this.manager, claim);
    if (!value) return live;
    // Status entries too go through the main resource: `/status` answers 200 and does nothing.
    const patch: JsonPatch = [{ op: 'add', path: '/metadata/managedFields', value }];
    // With its hash the object would pass for finished, should we die before the apply that removes the fields.
    if (live.metadata.annotations?.[APPLIED_ANNOTATION] !== undefined)
      patch.push({ op: 'remove', path: `/metadata/annotations/${APPLIED_ANNOTATION.replace('/', '~1')}` });
    return this.patch(kind, live, patch);
  }

  #patch<T extends KubeObject>(kind: Kind<T>, live: Stored, body: JsonPatch): Promise<Stored<T>> {
    return this.#change(kind, live, {
      method: 'PATCH',
      path: pathOf(kind, live.metadata),
      contentType: 'application/json-patch+json',
      body,
    });
  }

  #change<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored,
    call: ApiRequest,
    options: ApplyOptions = {},
  ): Promise<Stored<T>> {
    return this.#store(kind, call, options).catch((error: unknown) => {
      throw this.#explain(error, kind, live, Array.isArray(call.body));
    });
  }

  async #store<T extends KubeObject>(
    kind: Kind<T>,
    call: ApiRequest,
    options: ApplyOptions,
  ): Promise<Stored<T>> {
    const query = {
      fieldManager: options.managerSuffix ? `${this.manager}-${options.managerSuffix}` : this.manager,
      force: call.contentType === APPLY || undefined,
      dryRun: options.dryRun ? 'All' : undefined,
      // Left to itself, the server parses an apply twice, for warnings that nobody reads.
      fieldValidation: options.strict ? 'Strict' : 'Ignore',
    };
    const object = await this.#send<Stored<T>>({ ...call, query });
    if (!options.dryRun) this.options.onWrite?.({ effect: 'stored', kind, object });
    return object;
  }

  async #send<R>(call: ApiRequest): Promise<R> {
    try {
      return await this.client.request<R>({ ...call, beforeSend: () => this.options.fence?.() });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A webhook picks its own code, and its 404 or 409 says nothing of the object.
      const { code } = error;
      const misleads = isDenial(error) && (code === 404 || !isRefusal(error));
      throw new ApiError(misleads ? 403 : code, {
        ...error.status,
        message: withoutSecretValues(error.message, call.body),
      });
    }
  }

  #explain(error: unknown, kind: Kind, live: Stored, isJsonPatch = false): unknown {
    if (isDenial(error)) return error;
    const causes = hasCode(error, 422) ? (error.status.details?.causes ?? []) : undefined;
    const failedTest = isJsonPatch && causes?.length === 0;
    const otherUid = causes?.some(({ field }) => field === 'metadata.uid');
    if (!hasCode(error, 404, 409) && !failedTest && !otherUid) return error;
    this.options.onWrite?.({ effect: 'outdated', kind, object: live });
    return new StaleError(`${describe(live)} has changed since it was read`, { cause: error });
  }
}

/** An admission webhook or policy said no, whatever the code. */
export function isDenial(error: unknown): boolean {
  const denial = /^admission webhook ".*?" denied the request|is forbidden: ValidatingAdmissionPolicy '/;
  return error instanceof ApiError && denial.test(error.message);
}

function unlessTaken<R>(creation: Promise<R>): Promise<R | undefined> {
  return creation.catch((error: unknown) => {
    if (hasCode(error, 409)) return undefined;
    throw error;
  });
}
