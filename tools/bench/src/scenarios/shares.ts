import { messageOf } from '@tessera/kube';
import { finishJobs } from '../finished-jobs';
import { measureHandovers } from '../handovers';
import { apps, isShell } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Scenario, scaled, under } from '../scenario';
import { compareShares } from '../shares';
import { Testbed } from '../testbed';

const PUSHING = { enablePushCache: true, valpopImage: 'registry.example.com/valpop:1' };

export const shares: Scenario = {
  name: 'shares',
  summary: '5,000 Frontends with Jobs under 1 and 4 replicas; then replicas leave and join',
  runs: 1,
  run: (options) =>
    Testbed.use(options, { ...PLATFORM, controllers: [], jobController: false }, async (bed) => {
      const members = apps(scaled(options, 5000, 100), scaled(options, 50, 4));
      const others = members.filter((app) => !isShell(app));
      const changed = others.splice(0, scaled(options, 1000));
      const platform = await Platform.on(bed);
      await finishJobs(bed);
      const usage = await compareShares(bed, PLATFORM.controllers, {
        populate: () => platform.populate(members, { settings: PUSHING }),
        work: (version) => platform.change(changed.map((app) => ({ ...app, version }))),
      });
      // A failure here is a result, and must not lose what took so long to measure.
      const handovers = await measureHandovers(platform, others).then(
        (figures) => ({ ...figures, failed: 0 }),
        (error: unknown) => {
          options.progress(`the handovers have failed: ${messageOf(error)}`);
          return { failed: 1 };
        },
      );
      return {
        frontends: members.length,
        changes: changed.length,
        ...usage,
        ...under('handover', handovers),
      };
    }),
};
