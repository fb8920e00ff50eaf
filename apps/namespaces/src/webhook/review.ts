import type { IncomingMessage } from 'node:http';
import type { Attempted } from '@tessera/namespaces-plan';
import { describeIssues, stringMapSchema } from '@tessera/objects';
import { z } from 'zod';

/** The API server takes objects of up to 3 MiB, and a review of an update holds two. */
const MAX_BYTES = 7 * 1024 * 1024;

const TYPE = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' } as const;

/** What was sent is no admission request. */
export class BadRequest extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

// Names go into paths and label selectors.
const name = z.string().regex(/^[a-z0-9][-a-z0-9.]{0,252}$/, 'expected the name of an object');
const object = z.object({
  metadata: z.object({ name, namespace: name.optional(), labels: stringMapSchema.optional() }),
});
const uid = z.string().min(1).max(256);

const schema = z.object({
  apiVersion: z.literal(TYPE.apiVersion),
  kind: z.literal(TYPE.kind),
  request: z.discriminatedUnion('operation', [
    z.object({ uid, operation: z.literal('CREATE'), object }),
    z.object({ uid, operation: z.literal('UPDATE'), object, oldObject: object }),
    z.object({ uid, operation: z.literal('DELETE'), oldObject: object }),
  ]),
});

async function readJson(request: IncomingMessage): Promise<unknown> {
  const tooLarge = (): Error => new BadRequest(413, `the request is over ${MAX_BYTES} bytes`);
  if (Number(request.headers['content-length']) > MAX_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  // The connection has to outlive the loop, to carry the refusal.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new BadRequest(400, 'the request is not JSON');
  }
}

export async function readReview(request: IncomingMessage): Promise<Attempted & { uid: string }> {
  const parsed = schema.safeParse(await readJson(request));
  if (parsed.success) return parsed.data.request;
  throw new BadRequest(
    400,
    `the request is no AdmissionReview: ${describeIssues(parsed.error).slice(0, 3).join('; ')}`,
  );
}

export function reviewReply(uid: string, refusal?: { code: number; message: string }): string {
  return JSON.stringify({ ...TYPE, response: { uid, allowed: !refusal, status: refusal } });
}
