import { type S3Settings, readS3Settings, s3Variables } from '@tessera/frontend-api';

type Variables = Record<string, string | undefined>;

/** The controllers' S3 settings, with `<VARIABLE>` standing in for each that this process was not given. */
export interface PreviewS3 {
  settings: S3Settings;
  missing: string[];
}

const standIn = (variable: string): string => `<${variable}>`;

export function previewS3(variables: Variables): PreviewS3 {
  const exact = readS3Settings(variables);
  if ('settings' in exact) return { settings: exact.settings, missing: [] };
  // The port has a default, but only somebody who gives the endpoint can mean it.
  const given: Variables = { ...variables };
  if (given[s3Variables.endpoint]) given[s3Variables.port] ||= '443';
  const entries = Object.entries(s3Variables).map(([key, name]) => [key, given[name] || standIn(name)]);
  return {
    settings: Object.fromEntries(entries) as S3Settings,
    missing: Object.values(s3Variables).filter((name) => !given[name]),
  };
}

export function lacksKeys({ missing }: PreviewS3): boolean {
  return missing.includes(s3Variables.accessKeyId) || missing.includes(s3Variables.secretAccessKey);
}

export function holdsStandIn(text: string): boolean {
  return Object.values(s3Variables).some((name) => text.includes(standIn(name)));
}

/** `A, B and C are not set` */
export function describeMissing({ missing }: PreviewS3): string {
  if (missing.length === Object.keys(s3Variables).length) return 'the PUSHCACHE_AWS_* variables are not set';
  return `${missing.join(', ')} ${missing.length === 1 ? 'is' : 'are'} not set`;
}
