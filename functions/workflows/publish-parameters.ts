import * as z from 'zod/mini';
import type { Tuner } from '../../account/tuner.js';
import { DAY, type Instant, SECOND } from '../../core/model/time.js';
import { MOST_CONSUMERS } from '../../core/stack/config.js';
import { read, type Slot, update } from '../aws/store.js';
import { OutOfTime } from './out-of-time.js';
import type { TuneServices } from './services.js';

/** What SSM allows the whole account. Each consumer of the queue takes its share. */
const WRITES_A_SECOND = 3;
const WRITE_GAP = Math.ceil((MOST_CONSUMERS * SECOND) / WRITES_A_SECOND);
/** After this a value is written again, in case someone has deleted or changed its parameter. */
const TRUSTED = DAY;

const written = z.record(z.string(), z.object({ value: z.string(), at: z.number() }));

/** The last write of each parameter under one path. */
function writtenSlot(path: string): Slot<z.infer<typeof written>> {
  return { key: `parameters#${path}`, schema: written, life: () => TRUSTED };
}

/** Spaces out the writes of parameters, also from one batch to the next. A raise does not wait. */
export function withPace(tuner: Tuner, clock: () => Instant): Tuner {
  let freeAt = 0;
  return {
    ...tuner,
    async putParameter(name, value) {
      const wait = Math.max(0, freeAt - clock());
      freeAt = clock() + wait + WRITE_GAP;
      await new Promise((resolve) => setTimeout(resolve, wait));
      await tuner.putParameter(name, value);
    },
  };
}

/** Writes the values that SSM does not have yet. Each write is recorded, so that a retry does not repeat it. */
export async function publishParameters(
  { table, tuner, clock }: TuneServices,
  path: string,
  parameters: Record<string, string>,
  deadline: Instant,
): Promise<void> {
  const slot = writtenSlot(path);
  const { value: known = {} } = await read(table, slot);
  for (const [name, value] of Object.entries(parameters)) {
    const last = known[name];
    if (last?.value === value && clock() - last.at < TRUSTED) continue;
    if (clock() >= deadline) throw new OutOfTime();
    await tuner.putParameter(`${path}/${name}`, value);
    await update(table, slot, clock(), (before) => ({ value: { ...before, [name]: { value, at: clock() } } }));
  }
}
