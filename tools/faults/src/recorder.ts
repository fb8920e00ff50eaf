import { ControllerRevisions } from '@tessera/frontend-api';
import { type Client, Informer } from '@tessera/kube';
import {
  ConfigMaps,
  Deployments,
  Ingresses,
  Jobs,
  type Kind,
  Namespaces,
  Secrets,
  Services,
  type Unstructured,
  defineKind,
  describe,
} from '@tessera/objects';
import { type Live, until } from '@tessera/testing';
import { followAuditLog } from './audit-log';
import { RECONCILED } from './checker/tiles';
import { type Change, type Handover, type Request, isWrite } from './history';

const KINDS: Kind[] = [
  ...RECONCILED,
  ...[Namespaces, ConfigMaps, Secrets, Services, Deployments, Jobs, Ingresses, ControllerRevisions],
  defineKind('monitoring.coreos.com/v1', 'ServiceMonitor', 'servicemonitors'),
  defineKind('rbac.authorization.k8s.io/v1', 'RoleBinding', 'rolebindings'),
];

/** Every name or namespace of a case holds its id. They are all as long, so that sizes and sort orders agree. */
export const caseId = (serial: number): string => `case${String(serial).padStart(4, '0')}`;
export const caseIn = (text: string): string | undefined => /case\d{4}/.exec(text)?.[0];

/** What is known of one case. */
export class Trace {
  /** By `describe`. */
  readonly objects = new Map<string, Live>();
  /** The last version of each object that has gone. */
  readonly gone: Live[] = [];
  /** Counts the changes. */
  version = 0;
  /** When an object last changed, or a controller last asked about one. */
  activeAt = Date.now();
}

/** Follows the audit log and a watch of every kind, on connections that no fault touches. */
export class Recorder {
  readonly handovers: Handover[] = [];
  /** By replica, the split that it last published. */
  readonly #splits = new Map<string | undefined, string | undefined>();
  readonly #informers: Informer<Unstructured>[];
  readonly #readLog: () => Request[];
  readonly #traces = new Map<string, Trace>();
  #requests: Request[] = [];
  #changes: Change[] = [];
  #interrupted = false;

  constructor(client: Client, auditLog: string) {
    this.#readLog = followAuditLog(auditLog);
    this.#informers = KINDS.map((kind) => new Informer(client, { kind: kind as Kind<Unstructured> }).start());
    for (const informer of this.#informers) informer.onChange((before, after) => this.#note(before, after));
  }

  trace(id: string): Trace {
    const trace = this.#traces.get(id) ?? new Trace();
    this.#traces.set(id, trace);
    return trace;
  }

  objects(): Live[] {
    return this.#informers.flatMap((informer) => informer.list());
  }

  /** Whether the watch has delivered this version, or does not cover the kind. */
  hasSeen({ kind, metadata }: Live): boolean {
    const informer = this.#informers.find(({ source }) => source.kind.kind === kind);
    return informer?.hasSeen(metadata.resourceVersion) ?? true;
  }

  /** For how many milliseconds nothing has happened in these cases. */
  quietMs(traces: readonly Trace[] = [...this.#traces.values()]): number {
    this.#catchUp();
    return Date.now() - Math.max(...traces.map(({ activeAt }) => activeAt));
  }

  sinceHandoverMs(): number {
    this.#catchUp();
    return Date.now() - Math.max(...this.handovers.map(({ at }) => at));
  }

  /** Does something that costs the watches their place, then lists everything again. */
  async interrupted(by: () => Promise<unknown>): Promise<void> {
    this.#interrupted = true;
    await by();
    for (const informer of this.#informers) informer.relist({ expectServed: true });
    await this.untilSynced();
    this.#interrupted = false;
  }

  async untilSynced(): Promise<void> {
    await until('the recorder has listed everything', () => this.#informers.every(({ synced }) => synced));
  }

  /** What has happened since the last call. */
  take(): { requests: Request[]; changes: Change[] } {
    this.#catchUp();
    const taken = { requests: this.#requests, changes: this.#changes };
    [this.#requests, this.#changes] = [[], []];
    return taken;
  }

  stop(): void {
    for (const informer of this.#informers) informer.stop();
  }

  #catchUp(): void {
    for (const request of this.#readLog()) {
      if (request.uri.startsWith('/apis/coordination.k8s.io/')) {
        this.#noteLease(request);
        continue;
      }
      this.#requests.push(request);
      const id = request.app && caseIn(request.uri);
      if (id) this.trace(id).activeAt = Date.now();
    }
  }

  #noteLease(request: Request): void {
    const { app, replica, at, code, verb, body } = request;
    if (!app || code >= 300 || !isWrite(request)) return;
    const split = (body as Partial<Live> | undefined)?.metadata?.annotations?.['tessera.dev/bucket-members'];
    if (verb === 'delete' || code === 201 || split !== this.#splits.get(replica))
      this.handovers.push({ app, at });
    if (verb !== 'delete') this.#splits.set(replica, split);
  }

  #note(before: Live | undefined, after: Live | undefined): void {
    const object = after ?? before;
    const id = object && caseIn(describe(object));
    if (!id) return;
    this.#changes.push({ before, after, merged: this.#interrupted });
    const trace = this.trace(id);
    trace.version++;
    trace.activeAt = Date.now();
    if (after) trace.objects.set(describe(object), after);
    else {
      trace.objects.delete(describe(object));
      trace.gone.push(object);
    }
  }
}
