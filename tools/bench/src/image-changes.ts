import { deploymentName } from '@tessera/frontend-api';
import type { Informer } from '@tessera/kube';
import { type Deployment, Deployments, type Stored } from '@tessera/objects';
import { range } from './load';
import { type App, frontend, imageOf, isShell } from './manifests';
import type { Platform } from './platform';
import { type Figures, scaled } from './scenario';
import { median, percentile } from './statistics';
import { seen } from './testbed';

export interface ImageChange {
  /** From sending the apply to the Frontend's own watch event: one plain apply plus one watch event. */
  floorMs: number;
  /** From the same moment to the event of the Deployment with the new image. */
  ms: number;
}

/** Gives one Frontend after another a new image. */
export class ImageChanges {
  #version = 0;

  private constructor(
    private readonly platform: Platform,
    private readonly members: readonly App[],
    private readonly deployments: Informer<Deployment>,
  ) {}

  static async among(platform: Platform, members: readonly App[]): Promise<ImageChanges> {
    const trim = ({ metadata: { managedFields, ...metadata }, ...rest }: Stored<Deployment>) => ({
      ...rest,
      metadata,
    });
    const deployments = await platform.bed.watch({ kind: Deployments, trim });
    const others = members.filter((app) => !isShell(app));
    return new ImageChanges(platform, others, deployments);
  }

  /** Returns once the Frontend is Ready again, so that no change competes with the rollout of the one before. */
  async next(): Promise<ImageChange> {
    const { platform, members, deployments } = this;
    const version = ++this.#version;
    // From the end, which a replan reaches last.
    const app = { ...(members.at(-1 - (version % members.length)) as App), version };
    const { metadata } = frontend(app);
    const name = { ...metadata, name: deploymentName(frontend(app)) };
    const generationNow = (): number | undefined => platform.frontends.get(metadata)?.metadata.generation;
    const imageNow = (): string | undefined =>
      deployments.get(name)?.spec.template.spec?.containers[0]?.image;
    const before = generationNow();
    const sent = performance.now();
    const [stored, echoed, updated] = await Promise.all([
      platform.apply(app),
      seen(platform.frontends, 'the edit', () => generationNow() !== before),
      seen(deployments, 'the new image', () => imageNow() === imageOf(app)),
    ]);
    await platform.untilReady(stored);
    return { floorMs: echoed - sent, ms: updated - sent };
  }

  async measure(): Promise<Figures> {
    const { bed } = this.platform;
    const changes: ImageChange[] = [];
    const requests: number[] = [];
    const count = scaled(bed.options, 200, 3);
    bed.options.progress(`${count} image changes`);
    let since = await bed.settle();
    for (const index of range(count)) {
      changes[index] = await this.next();
      const mark = bed.cluster.audit.mark();
      requests.push(bed.count(since).requests);
      since = mark;
    }
    const floor = changes.map(({ floorMs }) => floorMs);
    return {
      ...latencies(changes),
      floorP50Ms: percentile(floor, 50),
      floorP99Ms: percentile(floor, 99),
      requestsEach: median(requests),
    };
  }
}

export function latencies(changes: readonly ImageChange[]): Figures {
  const all = changes.map(({ ms }) => ms);
  return { changes: all.length, p50Ms: percentile(all, 50), p99Ms: percentile(all, 99) };
}
