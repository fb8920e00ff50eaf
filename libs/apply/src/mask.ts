import { isRecord } from '@tessera/objects';

/** Shorter values turn up in any text by chance. */
const SHORTEST_SECRET = 4;

/** Takes a Secret's values out of a message. Admission webhooks like to quote what they refuse. */
export function withoutSecretValues(message: string, body: unknown): string {
  if (!isRecord(body) || body.kind !== 'Secret') return message;
  const valuesOf = (map: unknown): string[] => (isRecord(map) ? Object.values(map).map(String) : []);
  const encoded = valuesOf(body.data);
  const plain = [
    ...valuesOf(body.stringData),
    ...encoded.map((value) => Buffer.from(value, 'base64').toString()),
  ];
  return [...encoded, ...plain, ...plain.map((value) => Buffer.from(value).toString('base64'))]
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((text, value) => text.replaceAll(value, '***'), message);
}
