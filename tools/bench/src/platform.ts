// The three Frontend controllers, as a user sees them.
import { type Frontend, Frontends } from '@tessera/frontend-api';
import { type Informer, reaches } from '@tessera/kube';
import { type ClusterOptions, until } from '@tessera/testing';
import { type Stored, currentCondition, keyOf } from '@tessera/objects';
import { inParallel, paced } from './load';
import { type App, environment, frontend } from './manifests';
import { type Figures, shown } from './scenario';
import { type Testbed, seen } from './testbed';
import { peakMB } from './usage';

/** Kubernetes' own controllers run too: a Frontend is not Ready until they have reported on its Deployment. */
export const PLATFORM = {
  controllers: ['workloads', 'ingress-config', 'jobs'],
  controllerManager: true,
  nats: true,
} satisfies ClusterOptions;

/** Longer than any status is held back. */
export const HELD_BACK_MS = 6000;
const REPORT_MS = 30_000;
/** One request that a busy server drops must not end a long run. */
const RETRY_SECONDS = 120;

interface Arrival {
  /** Of the environments. */
  settings?: Parameters<typeof environment>[1];
  /** Default: as fast as the server takes them. */
  perSecond?: number;
}

export async function createEnvironments(
  bed: Testbed,
  members: readonly App[],
  settings?: Arrival['settings'],
): Promise<void> {
  await inParallel([...new Set(members.map((app) => app.environment))], async (name) => {
    await bed.namespace(name);
    await bed.cluster.admin.apply(environment(name, settings));
  });
}

const isReady = (object: Frontend | undefined): boolean =>
  object !== undefined && currentCondition(object, 'Ready')?.status === 'True';

export class Platform {
  readonly #ready = new Set<string>();

  private constructor(
    readonly bed: Testbed,
    readonly frontends: Informer<Frontend>,
  ) {
    frontends.onChange((before, after) => {
      const object = after ?? before;
      if (object) this.#ready[isReady(after) ? 'add' : 'delete'](keyOf(object.metadata));
    });
  }

  static async on(bed: Testbed): Promise<Platform> {
    const trim = ({ spec, metadata: { managedFields, ...metadata }, ...rest }: Stored<Frontend>) => ({
      ...rest,
      metadata,
    });
    return new Platform(bed, await bed.watch({ kind: Frontends, trim }));
  }

  /** Creates the environments, then applies the Frontends and waits until every one is Ready. Returns the cost. */
  async populate(members: readonly App[], { settings, perSecond }: Arrival = {}): Promise<Figures> {
    const { bed } = this;
    bed.options.progress(`${members.length} new Frontends`);
    await createEnvironments(bed, members, settings);
    const since = await bed.settle();
    const total = this.#ready.size + members.length;
    const times = await bed.timed(() => this.#applyUntilReady(members, total, perSecond));
    shown(bed.options, { ...times, ...bed.each('peakMB', peakMB) });
    await bed.settle();
    const { requests, ...writes } = bed.count(since);
    // Prometheus would ask too, and the answer takes memory.
    for (const controller of bed.controllers)
      await until(`${controller.label} is scraped`, () => controller.metrics());
    return { frontends: members.length, ...times, ...writes, ...bed.each('peakMB', peakMB) };
  }

  /** Applies new versions of some, and waits until all are Ready again. */
  change(members: readonly App[]): Promise<void> {
    return this.#applyUntilReady(members, this.frontends.list().length);
  }

  apply(app: App): Promise<Stored> {
    return this.bed.user.apply(frontend(app));
  }

  /** It may take any time, as long as more Frontends keep turning Ready. */
  async #applyUntilReady(members: readonly App[], total: number, perSecond?: number): Promise<void> {
    const { frontends } = this;
    let [applied, newest] = [0, '0'];
    const apply = async (app: App): Promise<void> => {
      const { metadata } = await until(`${app.name} is applied`, () => this.apply(app), RETRY_SECONDS);
      if (reaches(metadata.resourceVersion, newest)) newest = metadata.resourceVersion;
      applied++;
    };
    const state = (): string =>
      `${applied} of ${members.length} applied, ${this.#ready.size} of ${total} Ready`;
    const reporter = setInterval(() => this.bed.options.progress(state()), REPORT_MS);
    try {
      await (perSecond ? paced(members, perSecond, apply) : inParallel(members, apply));
      await seen(frontends, 'the last apply', () => frontends.hasSeen(newest));
      while (this.#ready.size < total) {
        const before = this.#ready.size;
        await seen(frontends, `one more Frontend, with ${state()}`, () => this.#ready.size > before);
      }
    } finally {
      clearInterval(reporter);
    }
  }

  async untilReady({ metadata }: Stored): Promise<void> {
    await seen(
      this.frontends,
      `${keyOf(metadata)} to be Ready`,
      () => this.frontends.hasSeen(metadata.resourceVersion) && this.#ready.has(keyOf(metadata)),
    );
  }
}
