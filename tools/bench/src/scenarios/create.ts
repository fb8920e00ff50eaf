import { Frontends, frontendConditions } from '@tessera/frontend-api';
import { planRoute } from '@tessera/ingress-config-plan';
import { timestamp, typeOf } from '@tessera/objects';
import { planFrontend } from '@tessera/workloads-plan';
import { inParallel } from '../load';
import { type App, apps, environment, frontend } from '../manifests';
import { PLATFORM, Platform, createEnvironments } from '../platform';
import { type Scenario, scaled, under } from '../scenario';
import { Testbed } from '../testbed';

/** The five applies that a Frontend cannot do without. The bodies are the planners' own. */
async function applyPlainly({ cluster: { admin } }: Testbed, app: App): Promise<void> {
  const { uid } = (await admin.apply(frontend(app))).metadata;
  const { metadata, spec } = frontend(app);
  const stored = { ...typeOf(Frontends), metadata: { ...metadata, uid }, spec };
  const config = { hash: 'floor', bytes: 0, frontends: 1, namespaces: [app.environment] };
  const site = { ...environment(app.environment), status: { config } };
  const steps = [...(planFrontend(stored, site).steps ?? []), ...planRoute(stored, site).steps];
  const bodies = steps.flatMap((step) => (step.action === 'keep' ? [] : step.body));
  if (bodies.length !== 3)
    throw new Error(`the plans hold ${bodies.length} objects, and the floor expects 3`);
  await admin.applyAll(bodies);

  const lastTransitionTime = timestamp(new Date());
  const conditions = frontendConditions.workloads.map((type) => ({
    type,
    status: 'True',
    reason: 'NoError',
    message: '',
    lastTransitionTime,
  }));
  await admin.apply(
    { ...typeOf(Frontends), metadata, status: { ready: true, conditions } },
    { subresource: 'status' },
  );
}

export const create: Scenario = {
  name: 'create',
  summary: '500 new Frontends in one environment, and a plain client that makes the same objects',
  runs: 5,
  async run(options) {
    const members = apps(scaled(options, 500, 2));
    const floor = await Testbed.use(options, { ...PLATFORM, controllers: [] }, async (bed) => {
      options.progress('the floor');
      await createEnvironments(bed, members);
      await bed.settle();
      return bed.timed(() => inParallel(members, (app) => applyPlainly(bed, app)));
    });
    const figures = await Testbed.use(options, PLATFORM, async (bed) =>
      (await Platform.on(bed)).populate(members),
    );
    return { ...figures, ...under('floor', floor) };
  },
};
