import * as z from 'zod/mini';
import { type Fields, isList, type Kind } from '../../account/reads/fields.js';
import { READS, type ReadKey } from '../../account/reads/table.js';

const textOrNumber = z.union([z.string(), z.number()]);

const KINDS: Record<Kind, z.ZodMiniType> = {
  text: z.string(),
  numeral: textOrNumber,
  number: z.number(),
  flag: z.boolean(),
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

/** The path of the first field with a wrong type, such as "AutoScalingGroups[0].Tags". */
export function wrongField(key: ReadKey, items: readonly unknown[]): string | undefined {
  shapes[key] ??= z.array(shapeOf(READS[key].fields, READS[key].required));
  const path = shapes[key].safeParse(items).error?.issues[0]?.path;
  return path && key + path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
}
