import { known } from '../../../../core/model/fact.js';
import { at, instanceId } from '../../../support/account.js';
import { causeSuite } from '../../../support/cause-suite.js';
import { alarm, ended, gives, refreshing, says, WATCHED, written } from './fixtures.js';

const NEW = { deploy: { newAlarms: ['errors'] } };

causeSuite('refresh-alarm-not-ready', {
  finds: {
    'a refresh that an alarm with no data has halted': {
      account: refreshing({ StartTime: at(-2000), Preferences: WATCHED }, {}, alarm('INSUFFICIENT_DATA', -1900)),
      note: { severity: 'error' },
      mail: 'at-once',
      check: gives('refresh-alarm-not-ready'),
    },
    'a short gap in the data, held back': {
      account: refreshing({ Preferences: WATCHED }, {}, alarm('INSUFFICIENT_DATA', -30)),
      mail: 'if-lasting',
    },
    'a failure while the alarm had no data': {
      account: refreshing(ended('Failed', -60, { Preferences: WATCHED }), {}, alarm('INSUFFICIENT_DATA', -300)),
      note: { basis: 'suspected' },
      check: gives('refresh-alarm-not-ready', 'refresh-failed'),
    },
    'an alarm that the same deploy creates, as info': {
      ...written({ alarms: ['errors'] }, NEW),
      note: { severity: 'info' },
    },
    'an alarm that is firing before the deploy': {
      ...written({ alarms: ['errors'] }, { alarms: { errors: known({ state: 'ALARM' }) } }),
      note: { severity: 'warning' },
    },
    'an alarm that does not exist': {
      ...written({ alarms: ['errors'] }, { alarms: { errors: { state: 'absent' } } }),
      check: says('was not found'),
    },
    'the refusal, pasted': {
      message: 'ValidationError: A CloudWatch monitor is in alarm. The instance refresh cannot start.',
      note: { severity: 'error' },
    },
    'a wait for data': { message: 'Waiting for CloudWatch alarms to have sufficient data.' },
  },
  silent: {
    'an alarm that is OK': { account: refreshing({ Preferences: WATCHED }, {}, alarm('OK', -900)) },
    'no data while baking, when nothing is left to replace': {
      account: refreshing({ Status: 'Baking', Preferences: WATCHED }, {}, alarm('INSUFFICIENT_DATA', -900)),
    },
    'an alarm from elsewhere that was not read': written({ alarms: ['errors'] }),
    'an alarm of the same code that is OK already': written(
      { alarms: ['errors'] },
      { ...NEW, alarms: { errors: known({ state: 'OK' }) } },
    ),
    'missing health data': {
      message: `${instanceId(1)} has insufficient data to evaluate its health with Amazon EC2.`,
    },
  },
});
