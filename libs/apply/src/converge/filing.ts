// The labels by which an object is filed for its owner's caches. See `Inventory.filing`.
import type { KubeObject, Labels } from '@tessera/objects';

export function filed(body: KubeObject, filing: Labels | undefined): KubeObject {
  if (!filing) return body;
  return { ...body, metadata: { ...body.metadata, labels: { ...body.metadata.labels, ...filing } } };
}

export function isMisfiled({ metadata: { labels } }: KubeObject, filing: Labels = {}): boolean {
  return Object.entries(filing).some(([label, value]) => (labels?.[label] ?? value) !== value);
}
