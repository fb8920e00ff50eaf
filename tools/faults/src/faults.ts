// Stale and missed state: what goes wrong around a controller that itself keeps running.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  ConfigPublished,
  type Contract,
  RolloutCompleted,
  announce,
  cloudEvent,
  subjectOf,
} from '@tessera/events';
import type { FaultProxy, Match, ProxiedRequest, Fault as ProxyFault } from '@tessera/testing';
import { RECONCILED } from './checker/tiles';
import type { Fault } from './convoy';
import { Random } from './random';
import type { Rig } from './rig';
import { proxiesOf } from './scenario';

/** How long the controllers work under a fault after the last edit. */
const SPELL_MS = 1000;
/** An edit can wait for a webhook, which can wait for the fault to end. */
const EDITS_MS = 3000;

async function spell(act: () => Promise<unknown>, ms = SPELL_MS): Promise<void> {
  await Promise.race([act(), sleep(EDITS_MS)]);
  await sleep(ms);
}

const watchOf = (resource: string): Match => ({ path: new RegExp(`/${resource}$`) });
const notLeases = ({ path }: ProxiedRequest): boolean => !path.includes('/leases');

function holding(name: string, match: Match, end?: (proxy: FaultProxy) => void, ms?: number): Fault {
  return {
    name,
    async strike(rig, apps, act) {
      const proxies = apps.map((app) => rig.proxy(app));
      const releases = proxies.map((proxy) => proxy.holdWatches(match));
      try {
        await spell(act, ms);
        if (end) proxies.forEach(end);
      } finally {
        for (const release of releases) release();
      }
    },
  };
}

export const lateWatch = (resource: string): Fault =>
  holding(`the watch of ${resource} is late`, watchOf(resource));

export const expiredWatch = (resource: string): Fault =>
  holding(`the watch of ${resource} loses its events and ends in 410`, watchOf(resource), (proxy) =>
    proxy.expireWatches(watchOf(resource)),
  );

const skippedVersions: Fault = {
  ...holding(
    'every watch skips a step and ends in 410',
    notLeases,
    (proxy) => proxy.expireWatches(notLeases),
    0,
  ),
  skips: true,
};

const cutWatches = holding('every watch is cut', {}, (proxy) => proxy.cutWatches(), 0);

const outputsLate = holding(
  'what the controllers write stays out of their caches for longer than they wait for it',
  (request) => notLeases(request) && !RECONCILED.some(({ plural }) => request.path.endsWith(`/${plural}`)),
  undefined,
  11_000,
);

function atRandom(name: string, faults: ProxyFault[]): Fault {
  return {
    name,
    async strike(rig, apps, act) {
      const random = new Random(name);
      const proxies = apps.flatMap((app) => proxiesOf(rig, app));
      const rules = proxies.flatMap((proxy) =>
        faults.map((fault) => proxy.on(() => random.fraction() < 0.3 / faults.length, fault)),
      );
      try {
        await spell(act, 2500);
      } finally {
        for (const rule of rules) rule.remove();
      }
      if (!rules.some(({ hits }) => hits.length > 0)) throw new Error('no request met the fault');
    },
  };
}

export const refusals = atRandom('requests get 429 and 500 at random', [
  { do: 'answer', code: 429, retryAfter: 1 },
  { do: 'answer', code: 500 },
]);

const badNetwork = atRandom('requests are lost, late or unanswered at random', [
  { do: 'reset' },
  { do: 'dropReply' },
  { do: 'delay', ms: 700 },
]);

const apiServerRestart: Fault = {
  name: 'the API server is killed while the controllers write',
  async strike({ recorder, cluster }, _apps, act) {
    await Promise.race([act(), sleep(500)]);
    await recorder.interrupted(() => cluster.plane.apiServer.restart());
  },
};

const natsWiped: Fault = {
  name: 'NATS is killed, and comes back with its data wiped',
  async strike({ cluster }, _apps, act) {
    await cluster.nats.kill();
    try {
      await spell(act);
    } finally {
      await cluster.nats.restartEmpty();
    }
  },
};

const natsFrozen: Fault = {
  name: 'NATS freezes, then delivers what it was sent',
  async strike({ cluster }, _apps, act) {
    cluster.nats.pause();
    try {
      await spell(act, 3000);
    } finally {
      cluster.nats.resume();
    }
  },
};

/** For the newest objects: handovers that are untrue, ahead of the cluster or long past, and some that are no events. */
function sendFalseEvents({ recorder, nats }: Rig, random: Random): void {
  const subjects = recorder.objects().filter(({ kind }) => kind.startsWith('Frontend'));
  const version = ({ metadata }: (typeof subjects)[number]): number => Number(metadata.resourceVersion);
  for (const about of subjects.sort((a, b) => version(b) - version(a)).slice(0, 20)) {
    const announcement =
      about.kind === 'Frontend'
        ? announce(RolloutCompleted, { image: 'untrue:1' })
        : announce(ConfigPublished, { hash: 'untrue' });
    const event = cloudEvent('workloads', about, announcement);
    const text = JSON.stringify({
      ...event,
      resourceversion: random.pick([event.resourceversion, '1', '9'.repeat(20)]),
    });
    const malformed = [
      text.slice(0, random.fraction() * text.length),
      'null',
      JSON.stringify({ ...event, data: 7 }),
    ];
    for (const payload of [text, text, random.pick(malformed)])
      nats.publish(subjectOf(announcement.contract, about.metadata), payload);
  }
}

const falseEvents: Fault = {
  name: 'events are repeated, late, untrue and malformed',
  async strike(rig, _apps, act) {
    const random = new Random('events');
    const heard = new Map<string, string>();
    const listen = (contract: Contract) =>
      rig.nats.subscribe(subjectOf(contract), {
        callback: (_error, message) => heard.set(message.string(), message.subject),
      });
    const subscriptions = [ConfigPublished, RolloutCompleted].map(listen);
    const timer = setInterval(() => {
      for (const [payload, subject] of random.shuffled([...heard]).slice(0, 30))
        rig.nats.publish(subject, payload);
      sendFalseEvents(rig, random);
    }, 300);
    try {
      await spell(act, 2500);
    } finally {
      clearInterval(timer);
      for (const subscription of subscriptions) subscription.unsubscribe();
    }
  },
};

/** These strike every controller at once. */
export const GENERAL_FAULTS = [
  cutWatches,
  outputsLate,
  refusals,
  badNetwork,
  apiServerRestart,
  skippedVersions,
];
/** These matter only to controllers that hand work to each other. */
export const EVENT_FAULTS = [falseEvents, natsFrozen, natsWiped];
