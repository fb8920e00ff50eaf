// What the guarded writer notes on an object. Each is true of that one object only, so a copy leaves it out.

/** Holds the hash of the body last applied. */
export const APPLIED_ANNOTATION = 'tessera.dev/applied';
/** Holds whom the object was made for and which fields its plans set, as deflated JSON in base64. */
export const RECORD_ANNOTATION = 'tessera.dev/record';
/** Holds the bucket of the object's owner, by which each replica watches only its own. No hash covers it. */
export const BUCKET_LABEL = 'tessera.dev/bucket';

export function isWritersAnnotation(key: string): boolean {
  return key === APPLIED_ANNOTATION || key === RECORD_ANNOTATION;
}
