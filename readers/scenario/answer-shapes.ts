import * as z from 'zod/mini';
import { type Fields, isList, type Kind } from '../../account/reads/fields.js';
import { READS, type ReadKey } from '../../account/reads/table.js';

const textOrNumber = z.union([z.string(), z.number()]);

const quotedNumber = z.pipe(z.string().check(z.regex(/^-?\d+(?:\.\d+)?$/)), z.coerce.number());

// A file that was written by hand, or converted from another format, may quote a number or a flag.
const KINDS: Record<Kind, z.ZodMiniType> = {
  text: z.string(),
  numeral: textOrNumber,
  number: z.union([z.number(), quotedNumber]),
  flag: z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })]),
  time: textOrNumber,
  any: z.unknown(),
};

/** Fields that are not listed may be there too. */
function shapeOf(fields: Fields, required?: PropertyKey): z.ZodMiniType {
  if (typeof fields === 'string') return KINDS[fields];
  if (isList(fields)) return z.array(shapeOf(fields[0]));
  const shapes = Object.entries(fields).map(([name, own]) => {
    return [name, name === required ? shapeOf(own) : z.optional(shapeOf(own))];
  });
  return z.looseObject(Object.fromEntries(shapes));
}

const shapes: Partial<Record<ReadKey, z.ZodMiniType>> = {};

/** The items in AWS's own types, or the path of the first wrong field, such as "AutoScalingGroups[0].Tags". */
export function parseAnswer(key: ReadKey, items: readonly unknown[]): { items: unknown[] } | { wrongField: string } {
  shapes[key] ??= z.array(shapeOf(READS[key].fields, READS[key].required));
  const { data, error } = shapes[key].safeParse(items);
  if (!error) return { items: data as unknown[] };
  const steps = error.issues[0]?.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return { wrongField: key + (steps ?? []).join('') };
}
