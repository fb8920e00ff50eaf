import { type ApiRequest, Client, hasCode } from '@tessera/kube';
import type { Congestion } from '../queue/congestion';
import type { Stragglers } from './stragglers';
import type { WriteLimits } from './write-limits';

const RESOURCE_PATH =
  /^\/(?:api|apis\/[^/]+)\/[^/]+\/(?:namespaces\/([^/]+)\/(?!status$))?([^/]+)(?:\/([^/]+))?/;

export interface WriteTraffic {
  limits: WriteLimits;
  congestion: Congestion;
  /** Only for a key whose plan spans namespaces. */
  stragglers?: Stragglers;
  /** Filled in: the objects whose last write was answered with a conflict. */
  conflicts: Set<string>;
}

/** The client of one reconcile's writer: it keeps writes that hang from holding up other namespaces. */
export class AttemptClient extends Client {
  constructor(
    private readonly client: Client,
    private readonly traffic: WriteTraffic,
  ) {
    super(client.connection);
  }

  override async request<R>(call: ApiRequest): Promise<R> {
    const send = (): Promise<R> => this.client.request<R>(call);
    if (call.method === 'GET') return send();
    const { limits, congestion, stragglers, conflicts } = this.traffic;
    const [, namespace, resource = '', name] = RESOURCE_PATH.exec(call.path) ?? [];
    const object = [resource, name].filter(Boolean).join('/');
    const where = namespace ? ` in namespace ${namespace}` : '';
    const timed = (): Promise<R> => congestion.timeWrite(resource, namespace ?? '', send);
    const limited = (): Promise<R> => limits.send(namespace ? resource + where : object, call.path, timed);
    if (resource === 'events') return limited();
    try {
      const reply = await (namespace && stragglers ? stragglers.send(namespace, limited) : limited());
      conflicts.delete(object + where);
      return reply;
    } catch (error) {
      if (hasCode(error, 409)) conflicts.add(object + where);
      throw error;
    }
  }
}
