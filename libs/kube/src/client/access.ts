import type { Client } from './client';

export interface Access {
  verb: string;
  group: string;
  /** With its subresource: `frontends/status`. */
  resource: string;
  namespace?: string;
  name?: string;
}

/** Asks the server whether the client's own user may do this. The review is a POST, but it stores nothing. */
export async function isAllowed(client: Client, { resource: path, ...access }: Access): Promise<boolean> {
  const [resource, subresource] = path.split('/');
  const review = await client.request<{ status: { allowed: boolean } }>({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    body: { spec: { resourceAttributes: { ...access, resource, subresource } } },
  });
  return review.status.allowed;
}
