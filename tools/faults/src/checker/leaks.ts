import { describe, isRecord } from '@tessera/objects';
import { type History, describeRequest } from '../history';

/** The text, and what base64 makes of it at each of the three offsets that it can have in a longer text. */
function formsOf(credential: string): string[] {
  const encoded = [0, 1, 2].map((skipped) => {
    const whole = credential.slice(skipped, credential.length - ((credential.length - skipped) % 3));
    return Buffer.from(whole).toString('base64');
  });
  return [credential, ...encoded];
}

function outsideSecretData(value: unknown): string {
  return JSON.stringify(isRecord(value) && value.kind === 'Secret' ? value.metadata : (value ?? ''));
}

/** A credential may be in a Secret's data, and nowhere else. */
export function leaks({ requests, changes, outputs, credentials }: History): string[] {
  const forms = credentials.flatMap(formsOf);
  const leaky = (text: string): boolean => forms.some((form) => text.includes(form));
  return [
    ...Object.entries(outputs).flatMap(([place, text]) => (leaky(text) ? place : [])),
    ...changes.flatMap(({ after }) => (after && leaky(outsideSecretData(after)) ? describe(after) : [])),
    ...requests
      .filter(({ app, uri, body }) => app && leaky(uri + outsideSecretData(body)))
      .map(describeRequest),
  ];
}
