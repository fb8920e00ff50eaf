import type { Admin, Ref } from './admin';
import type { ControlPlane } from './control-plane';
import type { Nats, Server } from './servers';
import type { Site } from './site';

/** etcd and the API server always run. Every other part runs only if it is asked for. */
export interface ClusterOptions {
  /**
   * The folder whose `dist/` and `deploy/chart/generated/` give the default bundles, CRDs and roles. Default: the
   * checkout or package that holds this code. None need exist: see `crds`, and a controller's `bundle` and `roles`.
   */
  root?: string;
  controllers?: string[];
  /** Of each controller. Default: 1. */
  replicas?: number;
  /** Garbage collection, namespace deletion, and pods for Deployments and Jobs. Implied by `node`. */
  controllerManager?: boolean;
  /** False leaves the Job controller out of the controller manager, so Jobs get no pods and no status. */
  jobController?: boolean;
  /** The simulated node. */
  node?: boolean;
  nats?: boolean;
  consul?: boolean;
  /** Chooses the CRDs, given those in `root` and the ServiceMonitor. The garbage collector is slow to learn of later ones. */
  crds?: (shipped: Ref[]) => Ref[];
  /** For every controller. */
  env?: NodeJS.ProcessEnv;
  /** By controller name. */
  args?: Record<string, string[]>;
  apiServerArgs?: string[];
}

/** A cluster as its controllers need it. A part that was not started throws when it is read. */
export interface ClusterParts {
  readonly options: ClusterOptions;
  /** The option, or its default. */
  readonly root: string;
  readonly site: Site;
  readonly plane: ControlPlane;
  readonly admin: Admin;
  readonly nats: Nats;
  readonly consul: Server;
  controller(name: string, replica?: number): { isReady(): Promise<boolean> };
}
