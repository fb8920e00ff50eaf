import { setTimeout as sleep } from 'node:timers/promises';
import { heapMB, withHeapProbe } from '../heap';
import { inParallel, range } from '../load';
import { type App, apps, frontend } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Figures, type Scenario, scaled } from '../scenario';
import { median } from '../statistics';
import { ROOT, childOf, policy, roleBinding, settings } from '../tenancy';
import { Testbed } from '../testbed';

const SAMPLES = 20;
const POLICIES = 20;
const ROUND_MS = 1000;

/** Names are never used again, so that whatever is kept per name shows as growth. */
async function editRound(platform: Platform, members: readonly App[], round: number): Promise<void> {
  const { admin } = platform.bed.cluster;
  const member = (offset: number): App => members[(2 * round + offset) % members.length] as App;
  const visitor = (number: number): App => ({ ...member(0), name: `visitor-${number}` });
  await Promise.all([
    platform.apply({ ...member(0), version: round }),
    platform.apply({ ...member(1), label: `Renamed ${round}` }),
    platform.apply(visitor(round)),
    admin.delete(frontend(visitor(round - 5))),
    admin.apply(settings(`rule-${round % POLICIES}`, `lax-${round}`)),
    admin.apply(roleBinding('root', 'team', `group-${round}`)),
  ]);
}

export const soak: Scenario = {
  name: 'soak',
  summary: '10 minutes of steady edits, with the heap of five controllers measured as they go',
  runs: 1,
  run: (options) =>
    Testbed.use(options, { ...PLATFORM, controllers: [] }, async (bed) => {
      const heaps = [];
      for (const name of [...PLATFORM.controllers, 'policy', 'namespaces']) {
        const controller = withHeapProbe(await bed.add(name));
        await controller.start();
        heaps.push({ name, controller, samples: [] as number[] });
      }
      await bed.namespace('root', ROOT);
      const members = apps(scaled(options, 100, 4));
      const platform = await Platform.on(bed);
      await platform.populate(members);
      await inParallel(range(5), (index) => bed.namespace(`child-${index}`, childOf('root')));
      await inParallel(range(POLICIES), (index) =>
        bed.cluster.admin.apply(policy(`rule-${index}`, 'enforce')),
      );

      const sampleMs = scaled(options, 600_000 / SAMPLES);
      const started = performance.now();
      let round = 0;
      for (const sample of range(SAMPLES)) {
        options.progress(`sample ${sample + 1} of ${SAMPLES}`);
        while (performance.now() - started < (sample + 1) * sampleMs)
          await Promise.all([editRound(platform, members, ++round), sleep(ROUND_MS)]);
        for (const { controller, samples } of heaps) samples.push(await heapMB(controller));
      }

      // The first quarter is the warm-up.
      const figures: Figures = { edits: 6 * round };
      for (const { name, samples } of heaps) {
        for (const quarter of [2, 3, 4]) {
          const taken = samples.slice(((quarter - 1) * SAMPLES) / 4, (quarter * SAMPLES) / 4);
          figures[`${name}.quarter${quarter}HeapMB`] = median(taken);
        }
      }
      return figures;
    }),
};
