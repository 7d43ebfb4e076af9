import type { InstanceType } from '../model/resources.js';
import type { Instant } from '../model/time.js';

/** "a", "a and b", "a, b and c". Past `most`, the rest are counted. */
export function listed(items: readonly (string | number)[], most = 6, joint: 'and' | 'or' = 'and'): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${joint} ${shown.at(-1)}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** A name that a user chose, set apart from our own words. */
export function quoted(name: string): string {
  return `"${name}"`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A headline as a sentence. One that starts with a type, an id or a setting keeps its case. */
export function asSentence(headline: string): string {
  return `${/^[a-z]+ /.test(headline) ? capitalised(headline) : headline}.`;
}

/** A span for people: "45 s", "12 min", "2 h 5 min". Give a setting's value in plain seconds instead. */
export function duration(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
}

/** "09:16 UTC", with the date when it is not that of `now`. */
export function clockTime(at: Instant, now: Instant): string {
  const [iso, today] = [new Date(at).toISOString(), new Date(now).toISOString()];
  const date = iso.slice(0, 10) === today.slice(0, 10) ? '' : `${iso.slice(0, 10)} `;
  return `${date}${iso.slice(11, 16)} UTC`;
}

export function sizeOf(type: InstanceType): string {
  return `${type.vcpus} vCPU, ${Number((type.memoryMiB / 1024).toFixed(2))} GiB`;
}

/** Shortens to `most` UTF-16 units, and never splits a character. */
export function clipped(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 3).replace(/\p{Surrogate}$/u, '')}...`;
}
