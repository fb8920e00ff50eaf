import { TemplateError, fromJson, render } from '@tessera/go-template';
import type { Unstructured } from '@tessera/objects';
import { type Reader, causeOf } from '../cluster/access';
import { withoutBookkeeping } from '../compare/strip';
import type { PolicyInput } from '../context';
import { intervalOf } from '../api/policy';
import { maskSecrets } from '../render/secrets';
import { generatedFunctions } from '../render/generated';
import { deniedFunctions, networkFunctions } from '../render/text-functions';
import type { PolicyStatus, RelatedObject } from '../api/schema';
import { defaultMessage } from './message';

/** What a custom message may see of a related object. Undefined leaves it the bare reference. */
export type Disclose = (live: Unstructured) => unknown;

export interface Reporting extends PolicyInput {
  disclose?: Disclose;
}

async function liveObjectOf(cluster: Reader, { object }: RelatedObject): Promise<Unstructured | undefined> {
  const kind = await cluster.find(object.apiVersion, object.kind);
  const live = kind && (await cluster.get(kind, object.metadata));
  return live && withoutBookkeeping(live);
}

export function showsObjects(text: string): boolean {
  return text.includes('.Policy');
}

async function dataFor(
  { policy, cluster, disclose }: Reporting,
  status: PolicyStatus,
  text: string,
): Promise<unknown> {
  const wantsObjects = disclose && intervalOf(policy, status.compliant) === 'watch' && showsObjects(text);
  const relatedObjects = [];
  for (const entry of status.relatedObjects ?? []) {
    const live = wantsObjects ? await liveObjectOf(cluster, entry).catch(() => undefined) : undefined;
    relatedObjects.push({ ...entry, object: (live && disclose?.(live)) ?? entry.object });
  }
  const whole = { ...withoutBookkeeping(policy), status: { ...status, relatedObjects } };
  return { DefaultMessage: defaultMessage(status), Policy: maskSecrets(whole) };
}

/** The message for the history and for the parent's event. */
export async function complianceMessage(policyInput: Reporting, status: PolicyStatus): Promise<string> {
  const { policy, settings, draws, now } = policyInput;
  const text = policy.spec?.customMessage?.[status.compliant === 'Compliant' ? 'compliant' : 'noncompliant'];
  if (!text || !status.compliant) return defaultMessage(status);
  try {
    const data = fromJson(await dataFor(policyInput, status, text));
    const functions = {
      ...networkFunctions(settings),
      ...generatedFunctions(draws, 'message'),
      ...deniedFunctions(settings.deniedFunctions),
    };
    const message = await render(text, { name: 'custom-msg', data, functions, now });
    const prefix = `${status.compliant}; `;
    return message.startsWith(prefix) ? message : prefix + message;
  } catch (error) {
    const unparsed = error instanceof TemplateError && error.phase === 'parse';
    const stage = unparsed ? 'failed to parse custom template' : 'failed to execute';
    return `${defaultMessage(status)} (failure processing the custom message: ${stage}: ${causeOf(error)})`;
  }
}
