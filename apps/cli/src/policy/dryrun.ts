import { appendFile, writeFile } from 'node:fs/promises';
import type { Client } from '@tessera/kube';
import { formatYaml, keyOf } from '@tessera/objects';
import {
  type Cluster,
  DEFAULT_SETTINGS,
  type Policy,
  type PolicyStatus,
  evaluate,
  statusSteps,
} from '@tessera/policy-plan';
import { z } from 'zod';
import { Failure, explained } from '../failure';
import { offlineKinds } from './mappings';
import { offlineCluster, readInputs } from './offline-cluster';
import { readPolicy } from './policy-file';
import { diffSection, inColor, plain, statusSection } from './report';
import { check, readDocument } from './yaml-file';

export interface DryrunOptions {
  policy?: string;
  desiredStatus?: string;
  statusPath?: string;
  messagesPath?: string;
  mappingsFile?: string;
  printDiffs?: boolean;
  fullDiffs?: boolean;
  colors: boolean;
  fromCluster?: boolean;
  log?: boolean;
  logPath?: string;
}

const NOT_COMPLIANT = 2;
const asText = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

async function readDesiredStatus(file: string): Promise<Record<string, unknown>> {
  const document = await readDocument(file);
  const { value } = document;
  check(z.looseObject({}), value, document);
  return value;
}

async function clusterFromFiles(
  paths: string[],
  options: DryrunOptions,
  warnings: string[],
): Promise<Cluster> {
  const inputs = await explained('unable to read input resources', () => readInputs(paths));
  const kinds = await explained('unable to read the mappings file', () => offlineKinds(options.mappingsFile));
  return explained('unable to apply input resources', () =>
    offlineCluster(kinds, inputs, (warning) => warnings.push(`Warning: ${warning}`)),
  );
}

async function evaluateOnce(
  policy: Policy,
  cluster: Cluster,
  options: DryrunOptions,
): Promise<{ status: PolicyStatus; messages: string[] }> {
  const log: string[] = [];
  const note = (msg: string, fields: object) =>
    log.push(JSON.stringify({ time: new Date(), msg, ...fields }));
  const settings = { ...DEFAULT_SETTINGS, fullDiffs: options.fullDiffs ?? false };
  const surroundings = {
    policy: { ...policy, metadata: { generation: 1, ...policy.metadata } },
    cluster,
    settings,
    now: new Date(),
  };
  const evaluation = await evaluate({
    ...surroundings,
    logDiff: ({ kind }, name, diff) => note('the object differs', { object: `${kind} ${keyOf(name)}`, diff }),
    comparing:
      ({ kind }, name) =>
      () =>
        note('compared', { object: `${kind} ${keyOf(name)}` }),
  });
  for (const [template, { last }] of evaluation.conditions.entries()) {
    note('evaluated', { template, compliant: last.compliant, reason: last.reason, message: last.message });
  }
  if (options.logPath) await appendFile(options.logPath, asText(log));
  else if (options.log) process.stdout.write(asText(log));

  const errors = [
    ...new Set(
      evaluation.failures.flatMap(({ failure, message }) => (failure?.inconclusive ? [message] : [])),
    ),
  ];
  if (errors.length > 0) throw new Error(errors.length === 1 ? errors[0] : `[${errors.join(', ')}]`);
  const steps = await statusSteps(surroundings, evaluation);
  return { status: steps.at(-1)?.status ?? {}, messages: steps.flatMap(({ event }) => event?.message ?? []) };
}

export async function runDryrun(
  paths: string[],
  options: DryrunOptions,
  connect: () => Promise<Client>,
): Promise<void> {
  const { policy: policyFile, desiredStatus, statusPath, messagesPath, printDiffs = true } = options;
  if (!policyFile) throw new Error("required option '-p, --policy <file>' not specified");
  const { policy, others } = await explained('unable to read input policy', () => readPolicy(policyFile));
  const desired =
    desiredStatus &&
    (await explained('unable to read the desired status', () => readDesiredStatus(desiredStatus)));
  const warnings: string[] = [];
  const cluster =
    (options.fromCluster ?? process.env.DRYRUN_FROM_CLUSTER?.toLowerCase() === 'true')
      ? (await import('./live-cluster')).liveCluster(await connect())
      : await clusterFromFiles(paths, options, warnings);
  const { status, messages } = await explained('unable to complete the dryrun reconcile', () =>
    evaluateOnce(policy, cluster, options),
  );

  if (statusPath)
    await explained('unable to save the status', () => writeFile(statusPath, formatYaml(status)));
  if (messagesPath)
    await explained('unable to save the messages', () => writeFile(messagesPath, asText(messages)));
  const paint = options.colors ? inColor : plain;
  process.stderr.write(asText(warnings));
  process.stdout.write(
    asText([
      ...Array<string>(others).fill('Ignoring additional ConfigurationPolicy in input policy'),
      ...(desired ? statusSection(desired, status, paint) : []),
      ...(printDiffs ? diffSection(status, paint) : []),
      ...(messagesPath ? [] : ['# Compliance messages:', ...messages]),
    ]),
  );
  if (status.compliant !== 'Compliant') throw new Failure('policy is NonCompliant', NOT_COMPLIANT);
}
