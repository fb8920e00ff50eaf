import { isRecord, parseDurationMs } from '@tessera/objects';
import { z } from 'zod';
import { DISABLE_TEMPLATES } from './keys';
import type { ComplianceState, Policy } from './schema';

export type ComplianceType = 'musthave' | 'mustonlyhave' | 'mustnothave';
export type Interval = 'watch' | 'never' | number;

const UNPARSABLE_INTERVAL_MS = 10_000;

export function complianceTypeOf(spelling: string): ComplianceType {
  return spelling.toLowerCase() as ComplianceType;
}

export function enforces({ spec }: Policy): boolean {
  return spec?.remediationAction?.toLowerCase() === 'enforce';
}

export function prunes({ spec }: Policy): boolean {
  return (spec?.pruneObjectBehavior ?? 'None') !== 'None';
}

export function usesTemplates({ metadata }: Policy): boolean {
  return !/^(1|t|T|true|True|TRUE)$/.test(metadata.annotations?.[DISABLE_TEMPLATES] ?? '');
}

/** When a policy in this state is evaluated again. A number is milliseconds. */
export function intervalOf({ spec }: Policy, state: ComplianceState | undefined): Interval {
  const text = spec?.evaluationInterval?.[state === 'Compliant' ? 'compliant' : 'noncompliant'] || 'watch';
  return text === 'watch' || text === 'never' ? text : (parseDurationMs(text) ?? UNPARSABLE_INTERVAL_MS);
}

/**
 * Respells field names and enum values as the schema has them, and drops nulls. Policies that never pass the
 * API server have always been read without regard to case. `unknown` is told of each field that does not exist.
 */
export function respell(
  schema: z.core.$ZodType,
  value: unknown,
  unknown: (path: PropertyKey[]) => void = () => undefined,
  path: PropertyKey[] = [],
): unknown {
  const like = (text: string) => (known: unknown) => String(known).toLowerCase() === text.toLowerCase();
  if (schema instanceof z.ZodOptional) {
    return value === '' && schema.unwrap() instanceof z.ZodEnum
      ? undefined
      : respell(schema.unwrap(), value, unknown, path);
  }
  if (schema instanceof z.ZodEnum && typeof value === 'string')
    return schema.options.find(like(value)) ?? value;
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item, index) => respell(schema.element, item, unknown, [...path, index]));
  }
  if (!(schema instanceof z.ZodObject) || !isRecord(value) || schema.def.catchall) return value;
  const fields = Object.entries(schema.shape as z.core.$ZodShape);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const field = fields.find(([name]) => like(key)(name));
      if (!field) unknown([...path, key]);
      return field && item !== null ? [[field[0], respell(field[1], item, unknown, [...path, key])]] : [];
    }),
  );
}
