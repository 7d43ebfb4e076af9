import pTimeout from 'p-timeout';
import { SECOND } from '../../core/model/time.js';
import type { Channel } from '../incidents/record.js';
import type { Monitor } from './services.js';

export type SideChannel = Exclude<Channel, 'mail'>;

const NAMES = { chat: 'chat topic', event: 'bus' };
const PATIENCE = 3 * SECOND;

/** Whether the bus or the chat topic took something in time. Its failure fails nothing else, and has its own alarm. */
export async function isTaken(monitor: Monitor, channel: SideChannel, sending: Promise<void>): Promise<boolean> {
  try {
    await pTimeout(sending, { milliseconds: PATIENCE });
    return true;
  } catch (error) {
    monitor.count('failedSends');
    monitor.failed(`The ${NAMES[channel]} did not take a notice`, error);
    return false;
  }
}
