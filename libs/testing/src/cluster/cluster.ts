import { Admin } from './admin';
import { type ControlPlane, SYSTEM_NAMESPACE, controllerManagerOn, startControlPlane } from './control-plane';
import { type Controller, type ControllerOptions, prepareController } from './controller';
import type { Daemon } from './daemon';
import type { ClusterOptions, ClusterParts } from './parts';
import { type Nats, type Server, startConsul, startNats } from './servers';
import { SERVICE_MONITOR_CRD, shippedDefinitions, shippedPath } from './shipped';
import { startSimulatedNode } from './simulated-node';
import { Site } from './site';

function started<T>(part: T | undefined, what: string): T {
  if (!part) throw new Error(`${what} has not been started in this cluster`);
  return part;
}

export class LocalCluster implements ClusterParts {
  readonly root: string;
  readonly site: Site;
  /** Every replica that was added, running or not. */
  readonly controllers: Controller[] = [];

  readonly #replicas = new Map<string, number>();
  #plane?: ControlPlane;
  #admin?: Admin;
  #controllerManager?: Daemon;
  #nats?: Nats;
  #consul?: Server;
  #stopNode?: () => void;

  constructor(
    dir: string,
    readonly options: ClusterOptions = {},
  ) {
    this.root = options.root ?? shippedPath();
    this.site = new Site(dir);
  }

  get plane(): ControlPlane {
    return started(this.#plane, 'the control plane');
  }

  get admin(): Admin {
    return started(this.#admin, 'the control plane');
  }

  get controllerManager(): Daemon {
    return started(this.#controllerManager, 'kube-controller-manager');
  }

  get nats(): Nats {
    return started(this.#nats, 'NATS');
  }

  get consul(): Server {
    return started(this.#consul, 'Consul');
  }

  controller(name: string, replica = 0): Controller {
    const id = `${name}-${replica}`;
    return started(
      this.controllers.find(({ replicaId }) => replicaId === id),
      id,
    );
  }

  /** Resolves once every part is ready. If one fails, the others are stopped. */
  async start(): Promise<this> {
    const { options, site } = this;
    try {
      await site.open();
      [this.#nats, this.#consul] = await Promise.all([
        options.nats ? startNats(site) : undefined,
        options.consul ? startConsul(site) : undefined,
        this.#startApi(),
      ]);
      await Promise.all([this.#startWorkloadParts(), this.#startControllers()]);
      return this;
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** Prepares one more replica, with its account and roles, and does not start it. */
  async addController(name: string, options: ControllerOptions = {}): Promise<Controller> {
    const replica = this.#replicas.get(name) ?? 0;
    this.#replicas.set(name, replica + 1);
    const controller = await prepareController(this, name, replica, options);
    this.controllers.push(controller);
    return controller;
  }

  /** Adds a replica, starts it and waits until it is ready. */
  async startController(name: string, options: ControllerOptions = {}): Promise<Controller> {
    const controller = await this.addController(name, options);
    await controller.start();
    return controller;
  }

  async stop(): Promise<void> {
    this.#stopNode?.();
    await this.site.close();
  }

  async #startApi(): Promise<void> {
    const { controllerManager, node, apiServerArgs = [], crds = (shipped) => shipped } = this.options;
    // Without the controller manager no namespace gets the account that this plugin demands of a pod.
    const admission = controllerManager || node ? [] : ['--disable-admission-plugins=ServiceAccount'];
    this.#plane = await startControlPlane(this.site, [...admission, ...apiServerArgs]);
    this.#admin = new Admin(this.#plane.client);
    await this.#admin.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: SYSTEM_NAMESPACE } });
    await this.#admin.define(crds([...shippedDefinitions(this.root), SERVICE_MONITOR_CRD]));
  }

  async #startWorkloadParts(): Promise<void> {
    if (!this.options.controllerManager && !this.options.node) return;
    if (this.options.node) this.#stopNode = await startSimulatedNode(this.admin);
    this.#controllerManager = await controllerManagerOn(
      this.site,
      this.plane,
      this.options.jobController ?? true,
    );
    await this.#controllerManager.start();
  }

  async #startControllers(): Promise<void> {
    const { controllers = [], replicas = 1 } = this.options;
    for (const name of controllers) {
      for (let replica = 0; replica < replicas; replica++) await this.addController(name);
    }
    await Promise.all(this.controllers.map((controller) => controller.start()));
  }
}
