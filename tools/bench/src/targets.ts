// What the figures are held against.
import type { Results } from './results';
import { type Read, type Row, type Verdict, atMost, memory, number, ratio, same, share, whole } from './rows';

type Rows = (read: Read, results: Results) => Verdict[];

const FRONTEND_APPS = ['workloads', 'ingress-config', 'jobs'];
/** One resized table or one compiled function is no leak. */
const FLAT_MB = 1;

function appsWith(figure: string, results: Results, scenario: string): string[] {
  const names = Object.keys(results[scenario]?.median ?? {});
  return names.filter((name) => name.endsWith(`.${figure}`)).map((name) => name.slice(0, -figure.length - 1));
}

function timeEach(read: Read, { create }: Results): Verdict[] {
  if (!create) return [];
  const few: Read = (figure) => create.median[figure] ?? NaN;
  const msEach = (of: Read): number => (1000 * of('seconds')) / of('frontends');
  const what = `${whole(read('frontends'))} new Frontends: time each, against ${whole(few('frontends'))}`;
  return [ratio(what, msEach(read), msEach(few), 'ms', 1.3)];
}

function holdings(app: string, read: Read): Verdict[] {
  return [
    share(`Memory above idle per replica of ${app}, 4 against 1`, read, `${app}.residentMB`, 'MB', 40),
    share('The same for the live heap', read, `${app}.heapMB`, 'MB', 40),
    share('The same for bytes received', read, `${app}.receivedMB`, 'MB'),
  ];
}

function handovers(read: Read): Verdict[] {
  const what = `Writes as replicas leave and join among ${whole(read('frontends'))}`;
  if (read('handover.failed')) return [{ what, measured: 'did not finish', target: '0', met: false }];
  return [
    atMost(what, read('handover.writes'), 0),
    ...FRONTEND_APPS.map((app) =>
      atMost(`Slowest edit as replicas of ${app} do so`, read(`handover.${app}.slowestMs`), 3000, ' ms'),
    ),
  ];
}

const ROWS: Record<string, Rows> = {
  create(read) {
    const count = whole(read('frontends'));
    return [
      ratio(`${count} new Frontends, until all are Ready`, read('seconds'), read('floor.seconds'), 's', 1.5),
      atMost('Successful writes per Frontend', read('writes') / read('frontends'), 8),
      memory('Peak memory', FRONTEND_APPS, (app) => read(`${app}.peakMB`), 200),
    ];
  },

  latency: (read) => [
    ratio(
      `${whole(read('frontends'))} new Frontends, ${read('delayMs')} ms added to each request`,
      read('seconds'),
      read('floor.seconds'),
      's',
      1.5,
    ),
  ],

  fleet(read, results) {
    const { image } = results;
    const count = whole(read('frontends'));
    const peak = (app: string): number => Math.max(read(`${app}.peakMB`), read(`restart.${app}.peakMB`));
    const floorMs = read('image.floorP99Ms');
    const rows = [
      ...timeEach(read, results),
      memory('Peak memory', FRONTEND_APPS, peak, 400),
      ratio(`Image change among ${count}, p99`, read('image.p99Ms'), floorMs, 'ms', 3),
      ratio('Image change during a replan, p99', read('replan.p99Ms'), floorMs, 'ms', 3),
      image &&
        same(
          'Requests per image change',
          read('image.requestsEach'),
          image.median.requestsEach ?? NaN,
          `among ${whole(image.median.frontends ?? NaN)}`,
        ),
      ...FRONTEND_APPS.map((app) =>
        ratio(
          `Restart of ${app}, until ready`,
          read(`restart.${app}.readySeconds`),
          read(`restart.${app}.listSeconds`),
          's',
          3,
        ),
      ),
      atMost('Writes in all restarts', read('restart.writes'), 0),
    ];
    return rows.filter((row) => row !== undefined);
  },

  image: (read) => [
    ratio(`Image change among ${whole(read('frontends'))}, p99`, read('p99Ms'), read('floorP99Ms'), 'ms', 3),
  ],

  navigation: (read) => [
    atMost(
      `Menu edit among ${read('many.frontends')}, until published; the slowest`,
      read('many.slowestMs'),
      1000,
      ' ms',
    ),
    same(
      'Requests per edit',
      read('many.requestsEach'),
      read('few.requestsEach'),
      `among ${read('few.frontends')}`,
    ),
  ],

  release: (read) => [
    ...Object.entries({
      gated: 'Writes of a gated release, against an ungated one',
      full: 'The same, once the history is full',
    }).map(([site, what]) => {
      const [gated, ungated] = [read(`${site}.writesEach`), read('ungated.writesEach')];
      const measured = `${number(gated)} against ${number(ungated)}`;
      return { what, measured, target: 'at most 4 more', met: gated - ungated <= 4 };
    }),
    atMost(
      'From good until published; the slowest',
      Math.max(read('gated.slowestMs'), read('full.slowestMs')),
      1000,
      ' ms',
    ),
  ],

  'fan-out': (read) => [
    ratio(
      `${whole(read('copies'))} RoleBindings propagated`,
      read('seconds'),
      read('floor.seconds'),
      's',
      1.45,
    ),
    ratio(
      'The same, against a plain client that applies',
      read('seconds'),
      read('applies.seconds'),
      's',
      1.15,
    ),
    atMost('Writes', read('writes'), read('copies')),
    memory('Peak memory', ['namespaces'], (app) => read(`${app}.peakMB`), 150),
  ],

  drift: (read) => [
    ...Object.entries({ inform: undefined, enforce: 7 }).map(([action, limit]) => {
      const [evaluations, own = NaN, others] = ['evaluations', 'ownRequests', 'otherRequests'].map((figure) =>
        read(`${action}.${figure}`),
      );
      return {
        what: `One object drifts among ${whole(read('policies'))} policies, ${action}`,
        measured: `evaluations ${evaluations}, their requests ${own}, other requests ${others}`,
        target: `1 evaluation${limit ? ` of at most ${limit} requests` : ''}, no other request`,
        met: evaluations === 1 && others === 0 && own <= (limit ?? Infinity),
      };
    }),
    atMost('Requests at rest', read('requestsAtRest'), 0),
    memory('Peak memory', ['policy'], (app) => read(`${app}.peakMB`), 200),
  ],

  replicas(read) {
    const both = (figure: string): string =>
      `${whole(read(`one.${figure}`))}; ${whole(read(`four.${figure}`))}`;
    return [
      {
        what: `Writes with 1 and 4 replicas, at ${read('perSecond')} new Frontends a second`,
        measured: both('writes'),
        target: 'within 3%',
        met: Math.abs(read('four.writes') / read('one.writes') - 1) <= 0.03,
      },
      {
        what: "Of those, to publish an environment's documents",
        measured: both('environmentWrites'),
        target: '',
      },
    ];
  },

  shares: (read) => [
    ...FRONTEND_APPS.flatMap((app) => [
      ...holdings(app, read),
      share('The same for CPU time', read, `${app}.cpuSeconds`, 's', 50),
    ]),
    ...handovers(read),
  ],

  'policy-shares': (read) => holdings('policy', read),

  large: (read, results) => [
    ...timeEach(read, results),
    memory('Peak memory, of the largest of 4 replicas', FRONTEND_APPS, (app) => read(`${app}.peakMB`), 300),
    atMost('Replicas that died', read('deaths'), 0),
  ],

  idle: (read, results) => [
    memory(
      'Memory at rest',
      appsWith('residentMB', results, 'idle'),
      (app) => read(`${app}.residentMB`),
      100,
    ),
    atMost('Requests at rest', read('requests'), 0),
    atMost('Writes for one new Frontend alone', read('writesForOneFrontend'), 7),
  ],

  soak: (read, results) =>
    appsWith('quarter2HeapMB', results, 'soak').map((app) => {
      const heap = (quarter: number): number => read(`${app}.quarter${quarter}HeapMB`);
      return {
        what: `Heap of ${app} in quarters 2, 3 and 4`,
        measured: `${[2, 3, 4].map((quarter) => heap(quarter).toFixed(1)).join('; ')} MB`,
        target: `flat within ${FLAT_MB} MB`,
        met: heap(4) - heap(2) <= FLAT_MB,
      };
    }),

  serve: (read) => [
    atMost(
      `A saved file among ${read('frontends')}, until the page shows it; the slowest`,
      read('slowestMs'),
      1000,
      ' ms',
    ),
  ],

  cli: (read) => [
    { what: '`render` of one Frontend', measured: `${number(read('startSeconds'))} s`, target: '' },
    atMost(`\`render\` of ${read('frontends')} files`, read('renderSeconds'), 2, ' s'),
    {
      what: `\`lint\` of ${read('frontends')} files`,
      measured: `${number(read('lintSeconds'))} s`,
      target: '',
    },
  ],
};

export function rowsOf(results: Results, earlier?: Results): Row[] {
  return Object.entries(ROWS).flatMap(([scenario, rows]) => {
    const medians = results[scenario]?.median;
    if (!medians) return [];
    const read: Read = (figure) => {
      if (medians[figure] === undefined)
        throw new Error(`the results of ${scenario} lack ${figure}: run it again`);
      return medians[figure];
    };
    return rows(read, { ...earlier, ...results }).map((row) => ({ scenario, ...row }));
  });
}
