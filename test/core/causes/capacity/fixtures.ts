import { at, failed, group, SUBNET_B, template, ZONE_B } from '../../../support/account.js';

export const closed = (text) => `${text} Launching EC2 instance failed.`;

/** "shop" after one failed launch, with these group `fields`, template `data` and other answers. */
export const failing = (message, { fields = {}, data = {}, ...keys } = {}) => ({
  AutoScalingGroups: [group(fields)],
  LaunchTemplateVersions: [template(data)],
  Activities: message === undefined ? [] : [failed(message)],
  ...keys,
});

export const IN_ZONE_B = { Details: JSON.stringify({ 'Subnet ID': SUBNET_B, 'Availability Zone': ZONE_B }) };

export const quota = (QuotaCode, Value) => ({ Quota: [{ QuotaCode, Value }] });
export const createdAt = (seconds) => ({ CreateDate: at(seconds) });

/** Every edit of a note, as [setting, new value]. */
export const edits = (note) => note.fixes.flatMap((fix) => fix.changes.map(({ setting, to }) => [setting, to]));

/** All that a note's fixes say. */
export const advice = (note) => note.fixes.map(({ summary, snippet }) => `${summary}\n${snippet}`).join('\n');

/** Cases for pasted messages, each named by its own text. */
export const pasted = (...messages) => Object.fromEntries(messages.map((message) => [`"${message}"`, { message }]));
