// One list of an answer's fields gives the item's type, the shape that a scenario must have, and
// what `--save` keeps. Code cannot use a field that is not listed, so a saved file lacks none.

interface Values {
  text: string;
  /** Text of digits, which a file written by hand may give as a number. */
  numeral: string;
  number: number;
  flag: boolean;
  time: Date | string | number;
  /** Taken whole, without a check. Not for a field that can hold users' text. */
  any: unknown;
}

export type Kind = keyof Values;

/** A kind of value, a list of one thing, or an object's fields. */
export type Fields = Kind | readonly [Fields] | { readonly [name: string]: Fields };

/** The lists that fit a type of the SDK. With `satisfies`, a wrong name or kind does not compile. */
export type FieldsOf<T> =
  | 'any'
  | (T extends string | number | boolean | Date
      ? { [K in Kind]: T extends Values[K] ? K : never }[Kind]
      : T extends (infer Element)[]
        ? readonly [FieldsOf<Element>]
        : { [Name in keyof T]?: FieldsOf<NonNullable<T[Name]>> });

/** The value that a list describes. Any field may be missing. */
export type ValueOf<F> = F extends Kind
  ? Values[F]
  : F extends readonly [infer Element]
    ? ValueOf<Element>[]
    : { -readonly [Name in keyof F]?: ValueOf<F[Name]> };

export function isList(fields: Fields): fields is readonly [Fields] {
  return Array.isArray(fields);
}

/** A copy with only the listed fields. */
export function keepOnly(fields: Fields, value: unknown): unknown {
  if (typeof fields === 'string' || value === undefined || value === null) return value;
  if (isList(fields)) return (value as unknown[]).map((item) => keepOnly(fields[0], item));
  const whole = value as Record<string, unknown>;
  const present = Object.entries(fields).filter(([name]) => whole[name] !== undefined);
  return Object.fromEntries(present.map(([name, own]) => [name, keepOnly(own, whole[name])]));
}
