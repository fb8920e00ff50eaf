import { Frontends, frontendConditions } from '@tessera/frontend-api';
import { planRoute } from '@tessera/ingress-config-plan';
import { timestamp, typeOf } from '@tessera/objects';
import { planFrontend } from '@tessera/workloads-plan';
import { inParallel } from '../load';
import { type App, apps, environment, frontend } from '../manifests';
import { PLATFORM, Platform, createEnvironments } from '../platform';
import { type Figures, type RunOptions, type Scenario, scaled, under } from '../scenario';
import { Testbed } from '../testbed';

const DELAY_MS = 20;

/** The five applies that a Frontend cannot do without. The bodies are the planners' own. */
async function applyPlainly({ user }: Testbed, app: App): Promise<void> {
  const { uid } = (await user.apply(frontend(app))).metadata;
  const { metadata, spec } = frontend(app);
  const stored = { ...typeOf(Frontends), metadata: { ...metadata, uid }, spec };
  const config = { hash: 'floor', bytes: 0, frontends: 1, namespaces: [app.environment] };
  const site = { ...environment(app.environment), status: { config } };
  const steps = [...(planFrontend(stored, site).steps ?? []), ...planRoute(stored, site).steps];
  const bodies = steps.flatMap((step) => (step.action === 'keep' ? [] : step.body));
  if (bodies.length !== 3)
    throw new Error(`the plans hold ${bodies.length} objects, and the floor expects 3`);
  await user.applyAll(bodies);

  const lastTransitionTime = timestamp(new Date());
  const conditions = frontendConditions.workloads.map((type) => ({
    type,
    status: 'True',
    reason: 'NoError',
    message: '',
    lastTransitionTime,
  }));
  await user.apply(
    { ...typeOf(Frontends), metadata, status: { ready: true, conditions } },
    { subresource: 'status' },
  );
}

async function measure(options: RunOptions, delayMs?: number): Promise<Figures> {
  const members = apps(scaled(options, 500, 2));
  const floor = await Testbed.use(options, { ...PLATFORM, controllers: [], delayMs }, async (bed) => {
    options.progress('the floor');
    await createEnvironments(bed, members);
    await bed.settle();
    return bed.timed(() => inParallel(members, (app) => applyPlainly(bed, app)));
  });
  const figures = await Testbed.use(options, { ...PLATFORM, delayMs }, async (bed) =>
    (await Platform.on(bed)).populate(members),
  );
  return { ...figures, ...under('floor', floor) };
}

export const create: Scenario = {
  name: 'create',
  summary: '500 new Frontends in one environment, and a plain client that makes the same objects',
  runs: 5,
  run: (options) => measure(options),
};

export const latency: Scenario = {
  name: 'latency',
  summary: `the same, with ${DELAY_MS} ms added to every request`,
  runs: 3,
  run: async (options) => ({ delayMs: DELAY_MS, ...(await measure(options, DELAY_MS)) }),
};
