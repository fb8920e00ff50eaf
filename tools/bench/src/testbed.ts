import { Informer, type Source } from '@tessera/kube';
import {
  Admin,
  type ClusterOptions,
  type Controller,
  type Daemon,
  TestCluster,
  until,
} from '@tessera/testing';
import { type KubeObject, type Labels, Namespaces, typeOf } from '@tessera/objects';
import { type DelayProxy, startDelayProxy } from './delay-proxy';
import { secondsOf } from './load';
import type { Figures, RunOptions } from './scenario';
import { mean } from './statistics';
import { cpuSeconds, untilIdle } from './usage';

/** Generous: a run that gets here has failed, however busy the machine. */
export const PATIENCE_MS = 15 * 60_000;
/** In cores. Under the profiler, an idle process uses about 0.1. */
const PROFILER_OVERHEAD = 0.15;
/** How often these are written depends on how long the Frontends take to arrive. */
const PER_ENVIRONMENT = ['configmaps', 'frontendenvironments'];
const running = new Set<TestCluster>();

export interface TestbedOptions extends ClusterOptions {
  /** Added to every round trip of the controllers and of `user`. */
  delayMs?: number;
}

/** One fresh cluster, and the means to watch it. */
export class Testbed {
  /** Controllers that ended without being asked to. */
  deaths = 0;

  readonly #informers: { stop(): void }[] = [];
  #proxy?: DelayProxy;
  #user?: Admin;

  private constructor(
    readonly cluster: TestCluster,
    readonly options: RunOptions,
  ) {}

  static async use<R>(
    options: RunOptions,
    { controllers = [], replicas = 1, delayMs, ...parts }: TestbedOptions,
    work: (bed: Testbed) => Promise<R>,
  ): Promise<R> {
    const bed = new Testbed(new TestCluster(parts), options);
    running.add(bed.cluster);
    try {
      await bed.cluster.start();
      if (delayMs) await bed.#delayBy(delayMs);
      for (const name of controllers) for (let count = 0; count < replicas; count++) await bed.add(name);
      await Promise.all(bed.cluster.controllers.map((controller) => controller.start()));
      if (replicas > 1) await bed.untilAcquainted();
      return await work(bed);
    } finally {
      for (const informer of bed.#informers) informer.stop();
      // A profile is written only on a clean exit.
      if (options.profileDir) await Promise.all(bed.controllers.map((controller) => controller.stop()));
      await bed.cluster.stop();
      bed.#proxy?.stop();
      running.delete(bed.cluster);
    }
  }

  static async stopAll(): Promise<void> {
    await Promise.all([...running].map((cluster) => cluster.stop()));
  }

  /** The replicas that run. */
  get controllers(): Controller[] {
    return this.cluster.controllers.filter(({ running }) => running);
  }

  /** Who brings the load, or makes the floor's writes. */
  get user(): Admin {
    return this.#user ?? this.cluster.admin;
  }

  replicasOf(name: string): Controller[] {
    return this.controllers.filter((controller) => controller.name === name);
  }

  /** Waits until every replica counts as many of its kind as there are. */
  async untilAcquainted(controllers = this.controllers): Promise<void> {
    for (const controller of controllers) {
      const hasMetAll = async (): Promise<boolean> =>
        (await controller.metric('tessera_replicas')) === this.replicasOf(controller.name).length;
      await until(`${controller.label} knows the others`, hasMetAll, PATIENCE_MS / 1000);
    }
  }

  /** A replica that is not started yet. */
  async add(name: string): Promise<Controller> {
    const controller = await this.cluster.addController(name, { via: this.#proxy });
    controller.onDeath = (how) => {
      this.deaths++;
      this.options.progress(`${controller.label} has died (${how})\n${controller.tail()}`);
    };
    const { profileDir } = this.options;
    if (profileDir) controller.command.args.unshift('--cpu-prof', `--cpu-prof-dir=${profileDir}/${name}`);
    return controller;
  }

  async namespace(name: string, labels?: Labels): Promise<void> {
    await this.cluster.admin.apply({ ...typeOf(Namespaces), metadata: { name, labels } });
  }

  async watch<T extends KubeObject>(source: Source<T>): Promise<Informer<T>> {
    const informer = new Informer(this.cluster.client(), source).start();
    this.#informers.push(informer);
    await seen(informer, 'the first list', () => informer.synced);
    return informer;
  }

  /** Waits until no controller has sent a request for `ms` and no process is busy. Returns a mark in the audit log. */
  async settle(ms = 500): Promise<number> {
    const overhead = this.options.profileDir ? PROFILER_OVERHEAD : 0;
    await untilIdle([this.cluster.plane.apiServer, ...this.controllers], PATIENCE_MS, { overhead });
    return this.cluster.audit.untilQuiet({ ms });
  }

  /** The controllers' requests since a mark. `writes` are the successful ones. */
  count(since: number): Record<'requests' | 'writes' | 'environmentWrites' | 'refusedWrites', number> {
    const { audit } = this.cluster;
    const attempts = audit.writes({ since });
    const stored = attempts.filter(({ code }) => code < 300);
    return {
      requests: audit.requests({ since }).length,
      writes: stored.length,
      environmentWrites: stored.filter(({ resource = '' }) => PER_ENVIRONMENT.includes(resource)).length,
      refusedWrites: attempts.length - stored.length,
    };
  }

  /** How long `work` takes, and the CPU time that each program spends meanwhile, per replica. */
  async timed(work: () => Promise<unknown>): Promise<Figures> {
    const { plane, options } = this.cluster;
    const servers = [
      plane.apiServer,
      plane.etcd,
      ...(options.controllerManager ? [this.cluster.controllerManager] : []),
    ];
    const programs = [
      ...servers.map((server) => ({ name: server.label, replicas: [server] })),
      ...this.#names().map((name) => ({ name, replicas: this.replicasOf(name) })),
      { name: 'client', replicas: [{ pid: process.pid, running: true }] },
    ].map(({ name, replicas }) => {
      const used = (): number => mean(replicas.filter(({ running }) => running).map(cpuSeconds));
      return { name, used, before: used() };
    });
    const figures: Figures = { seconds: await secondsOf(work) };
    for (const { name, used, before } of programs) figures[`${name}.cpuSeconds`] = used() - before;
    return figures;
  }

  /** One figure per controller, from the replica where it is largest. */
  each(figure: string, measure: (daemon: Daemon) => number): Figures {
    return Object.fromEntries(
      this.#names().map((name) => [`${name}.${figure}`, Math.max(...this.replicasOf(name).map(measure))]),
    );
  }

  async #delayBy(ms: number): Promise<void> {
    this.#proxy = await startDelayProxy(this.cluster.plane.server, ms);
    this.#user = new Admin(this.cluster.client({ via: this.#proxy }));
  }

  #names(): string[] {
    return [...new Set(this.controllers.map(({ name }) => name))];
  }
}

/** Resolves, on the very watch event that makes `condition` true, to the time by `performance.now()`. */
export async function seen(
  informer: Pick<Informer, 'until'>,
  what: string,
  condition: () => boolean,
): Promise<number> {
  if (!(await informer.until(condition, PATIENCE_MS))) throw new Error(`gave up waiting for ${what}`);
  return performance.now();
}
