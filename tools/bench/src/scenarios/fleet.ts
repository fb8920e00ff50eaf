import { app as ingressConfig } from '@tessera/ingress-config';
import { app as jobs } from '@tessera/jobs';
import { hasCode } from '@tessera/kube';
import { sourcesOf } from '@tessera/runtime';
import { app as workloads } from '@tessera/workloads';
import { type ImageChange, ImageChanges, latencies } from '../image-changes';
import { range, secondsOf } from '../load';
import { apps } from '../manifests';
import { HELD_BACK_MS, PLATFORM, Platform } from '../platform';
import { type Figures, type Scenario, scaled, under } from '../scenario';
import { median } from '../statistics';
import { PATIENCE_MS, Testbed } from '../testbed';
import { peakMB, untilIdle } from '../usage';

const RESTARTS = 3;

/** Restarts one controller at a time, each beside a plain list of all that it watches. */
async function measureRestarts(bed: Testbed): Promise<Figures> {
  const client = bed.cluster.client();
  const figures: Figures = {};
  const since = await bed.settle();
  for (const { name, declarations } of [workloads, ingressConfig, jobs]) {
    bed.options.progress(`restarts of ${name}`);
    const controller = bed.cluster.controller(name);
    const lists = [...new Set(declarations.flatMap(sourcesOf))].map(
      ({ kind, name, labels, metadataOnly, optional }) =>
        () =>
          client.list({ kind, name, labels, metadataOnly }).catch((error: unknown) => {
            if (!optional || !hasCode(error, 404)) throw error;
          }),
    );
    const samples = { listSeconds: [], readySeconds: [], replanSeconds: [], peakMB: [] } as Record<
      'listSeconds' | 'readySeconds' | 'replanSeconds' | 'peakMB',
      number[]
    >;
    for (const index of range(RESTARTS)) {
      await controller.stop();
      samples.listSeconds[index] = await secondsOf(() => Promise.all(lists.map((list) => list())));
      samples.readySeconds[index] = await secondsOf(() => controller.start());
      samples.replanSeconds[index] = await untilIdle([controller], PATIENCE_MS);
      samples.peakMB[index] = peakMB(controller);
    }
    for (const [figure, values] of Object.entries(samples)) figures[`${name}.${figure}`] = median(values);
  }
  await bed.settle(HELD_BACK_MS);
  const { writes, refusedWrites } = bed.count(since);
  return { ...figures, writes: writes + refusedWrites };
}

/**
 * Edits from the moment that workloads is ready again, for as long as its replan takes undisturbed. It takes
 * several restarts to have enough edits for a 99th percentile.
 */
async function editDuringReplans(bed: Testbed, changes: ImageChanges, seconds: number): Promise<Figures> {
  bed.options.progress('image changes during a replan');
  const controller = bed.cluster.controller('workloads');
  const measured: ImageChange[] = [];
  while (measured.length < scaled(bed.options, 100, 3)) {
    await controller.stop();
    await controller.start();
    const end = performance.now() + seconds * 1000;
    do measured.push(await changes.next());
    while (performance.now() < end);
    await bed.settle();
  }
  return latencies(measured);
}

export const fleet: Scenario = {
  name: 'fleet',
  summary: '5,000 new Frontends in 50 environments; then image changes and restarts among them',
  runs: 3,
  run: (options) =>
    Testbed.use(options, PLATFORM, async (bed) => {
      const members = apps(scaled(options, 5000, 4), scaled(options, 50, 2));
      const platform = await Platform.on(bed);
      const populating = await platform.populate(members);
      const changes = await ImageChanges.among(platform, members);
      const atRest = await changes.measure();
      const restarts = await measureRestarts(bed);
      const replanning = await editDuringReplans(bed, changes, restarts['workloads.replanSeconds'] ?? 0);
      return {
        ...populating,
        ...under('image', atRest),
        ...under('restart', restarts),
        ...under('replan', replanning),
      };
    }),
};
