import { setTimeout as sleep } from 'node:timers/promises';
import { shippedControllers } from '@tessera/testing';
import { type App, apps } from '../manifests';
import { HELD_BACK_MS, PLATFORM, Platform } from '../platform';
import { type Scenario, scaled } from '../scenario';
import { Testbed } from '../testbed';
import { residentMB } from '../usage';

export const idle: Scenario = {
  name: 'idle',
  summary: 'every controller at rest beside 50 Frontends; then one more Frontend',
  runs: 1,
  run: (options) =>
    Testbed.use(options, { ...PLATFORM, controllers: shippedControllers(), consul: true }, async (bed) => {
      const platform = await Platform.on(bed);
      const members = apps(scaled(options, 50) + 1);
      const newcomer = members.pop() as App;
      await platform.populate(members);
      options.progress('at rest');
      const resting = await bed.settle();
      await sleep(scaled(options, 30_000));
      const atRest = { requests: bed.count(resting).requests, ...bed.each('residentMB', residentMB) };

      const since = bed.cluster.audit.mark();
      await platform.untilReady(await platform.apply(newcomer));
      await bed.settle(HELD_BACK_MS);
      return { ...atRest, writesForOneFrontend: bed.count(since).writes };
    }),
};
