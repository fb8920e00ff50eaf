import { apps } from '../manifests';
import { PLATFORM, Platform } from '../platform';
import { type Figures, type RunOptions, type Scenario, scaled, under } from '../scenario';
import { Testbed } from '../testbed';

/** Twelve controllers on two cores keep up with this. */
const PER_SECOND = 5;

function measure(options: RunOptions, replicas: number): Promise<Figures> {
  return Testbed.use(options, { ...PLATFORM, replicas }, async (bed) => {
    const platform = await Platform.on(bed);
    // ingress-config shares out environments, so there have to be several.
    const members = apps(scaled(options, 500, 4), scaled(options, 10, 2));
    return platform.populate(members, { perSecond: PER_SECOND });
  });
}

export const replicas: Scenario = {
  name: 'replicas',
  summary: `500 new Frontends in 10 environments, ${PER_SECOND} a second, with 1 and 4 replicas of each controller`,
  runs: 1,
  run: async (options) => ({
    perSecond: PER_SECOND,
    ...under('one', await measure(options, 1)),
    ...under('four', await measure(options, 4)),
  }),
};
