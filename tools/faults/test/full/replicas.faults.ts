// Two replicas of each controller, behind a narrow priority level, whatever the rest of the suite runs with.
import { environment, expectConditions, frontend, namespace } from '@tessera/scenarios';
import { until } from '@tessera/testing';
import { PRIORITY_LEVEL, Rig, disturbHandovers, takeWalk, together } from '../../src';
import { CHOSEN_APPS } from '../chosen';
import { MUTATIONS, buildMutant } from '../mutants';
import { WALKS } from '../walks';

const STRIDE = { bursts: 2, movesPerBurst: 6 };

let rig;
beforeAll(async () => (rig = await Rig.start(2)));
afterAll(() => rig?.stop());

test('walks end as their input calls for while replicas are killed and frozen during handovers', async () => {
  let over = false;
  const keepWalking = async (walk) => {
    for (let at = 0; !over; at++) await takeWalk(rig, walk, `through handovers ${at}`, STRIDE);
  };
  await together([
    disturbHandovers(rig, CHOSEN_APPS).finally(() => (over = true)),
    ...WALKS.map(keepWalking),
  ]);
  await rig.untilQuiet(5500);
  await rig.rest(3500);
  expect(await rig.violations()).toEqual({});
  const metrics = await rig.cluster.kubectl(['get', '--raw', '/metrics']);
  const queued = `^apiserver_flowcontrol_request_queue_length_after_enqueue_count.*"${PRIORITY_LEVEL}"} [1-9]`;
  expect(new RegExp(queued, 'm').test(metrics)).toBe(true);
});

/** New Frontends, whose writes two replicas race for unless each keeps to its share. */
async function verdictOnNewFrontends() {
  const c = rig.newCase('two writers');
  const members = [...'abcdef'].map((name) => frontend(c, name, { image: `${name}:1` }));
  await c.apply(namespace(c), environment(c), ...members);
  await c.until(
    'all are ready',
    () => members.forEach((one) => expectConditions(c, one, { Ready: 'True' })),
    1000,
  );
  return Object.keys(await rig.violations());
}

test('without the split of the keys, two replicas write for one Frontend', async () => {
  expect(await verdictOnNewFrontends()).toEqual([]);
  const mutant = rig.cluster.site.path('workloads-mutant.mjs');
  await rig.restartFrom('workloads', await buildMutant('workloads', MUTATIONS.splitKeys, mutant));
  // The rule excuses writes that follow a handover closely, and a restart is one.
  await until('the restart is past', () => rig.recorder.sinceHandoverMs() > 5500);
  expect(await verdictOnNewFrontends()).toEqual(['twoWriters']);
});
