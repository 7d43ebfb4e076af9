import { failed, group, instances, TEMPLATE, template } from '../../../support/account.js';

/** An account whose template has this data, and whose last launch failed with the message, if one is given. */
export const launching = (data, message, keys = {}) => ({
  LaunchTemplateVersions: [template(data)],
  Activities: message ? [failed(`${message} Launching EC2 instance failed.`)] : [],
  ...keys,
});

/** The same, but the data is in version 2, and one instance still runs from version 1. */
export const upgraded = (data, message, keys = {}) =>
  launching(data, message, {
    AutoScalingGroups: [group({ LaunchTemplate: { ...TEMPLATE, Version: '2' }, Instances: instances(1) })],
    LaunchTemplateVersions: [template(), template(data, { VersionNumber: 2, DefaultVersion: false })],
    ...keys,
  });

/** Each suggested edit, as its setting and new value. */
export const edits = (note) => note.fixes.flatMap((fix) => fix.changes.map(({ setting, to }) => [setting, to]));

export const textOf = (note) =>
  [note.headline, ...note.evidence, ...note.fixes.flatMap(({ summary, snippet }) => [summary, snippet])].join('\n');
