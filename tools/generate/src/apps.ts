import { app as consul } from '@tessera/consul';
import { app as ingressConfig } from '@tessera/ingress-config';
import { app as jobs } from '@tessera/jobs';
import { app as namespaces } from '@tessera/namespaces';
import { app as policy } from '@tessera/policy';
import { app as readiness } from '@tessera/readiness';
import type { App } from '@tessera/runtime';
import { app as workloads } from '@tessera/workloads';

/** Every controller. Adding one here gives it CRDs, RBAC and a place in the local cluster. */
export const APPS: readonly App[] = [workloads, ingressConfig, jobs, readiness, policy, namespaces, consul];
