import type { Account, Item, Query } from '../account/account.js';
import { withCache } from '../account/account-limits.js';
import type { Connection } from '../account/client-config.js';
import { failureOf, reasonOf } from '../account/read-failure.js';
import type { Subject } from '../core/model/note.js';
import type { Instant } from '../core/model/time.js';
import { shellWord } from '../core/text/quote.js';
import { counted, listed, quoted } from '../core/text/words.js';
import { nearestNames } from '../readers/input/nearest.js';
import { UserError } from '../readers/input/user-error.js';
import type { Io } from './io.js';

export interface AccountOptions {
  /** A scenario to read in place of a live account. */
  from?: string;
  profile?: string;
  region?: string;
}

export interface OpenedAccount extends AccountOptions {
  account: Account;
  /** Saved answers have none. */
  connection?: Connection;
  /** The clock. For saved answers it stands still. */
  now(): Instant;
}

export type GroupSubject = Subject & { group: string };

async function openSaved(from: string, region: string | undefined, io: Io): Promise<OpenedAccount> {
  const [{ loadScenario }, { embeddedAccount }] = await Promise.all([
    import('../readers/scenario/load.js'),
    import('../account/saved.js'),
  ]);
  const { name, moments, time = Date.now() } = await loadScenario(from, io);
  const answers = moments.at(-1)?.answers ?? {};
  return { account: embeddedAccount(() => answers), now: () => time, from: from === '-' ? name : from, region };
}

async function openLive(options: AccountOptions, { env }: Io): Promise<OpenedAccount> {
  const [{ liveAccount }, { connect }] = await Promise.all([
    import('../account/live-account.js'),
    import('./connect.js'),
  ]);
  const connected = await connect(options, env);
  return { ...connected, account: withCache(liveAccount(connected.connection), Date.now), now: Date.now };
}

/** A live Region, found as the AWS CLI finds it, or the last moment of a scenario. It makes no call yet. */
export function openAccount(options: AccountOptions, io: Io): Promise<OpenedAccount> {
  return options.from === undefined ? openLive(options, io) : openSaved(options.from, options.region, io);
}

/** A command's first call, in the words that its failure is told in. */
export interface FirstCall {
  service: string;
  action: string;
  reads: string;
}

const READ_GROUPS: FirstCall = {
  service: 'Auto Scaling',
  action: 'autoscaling:DescribeAutoScalingGroups',
  reads: 'the groups',
};

/** Why the first call failed, and what to do. AWS's own message is left out: it can quote keys and policies. */
export function problemOf(
  error: unknown,
  { service, action, reads }: FirstCall,
  { profile, region }: AccountOptions,
): string {
  const { name = '', code = '', message = '' } = error as Partial<NodeJS.ErrnoException>;
  const whose = profile === undefined ? '' : ` for profile ${quoted(profile)}`;
  const login = `\`aws sso login${profile === undefined ? '' : ` --profile ${shellWord(profile)}`}\``;
  const isProvider = /ProviderError$/.test(name);
  if (/Expired/.test(name) || (isProvider && /expired|sso login/i.test(message))) {
    return `the AWS credentials${whose} have expired. Renew them, for example with ${login}.`;
  }
  if (isProvider) return `no AWS credentials were found${whose}. Run \`aws configure\` or ${login}, or pass --profile.`;
  if (/InvalidClientTokenId|UnrecognizedClient|Signature|AuthFailure/.test(name)) {
    return `AWS refused the credentials${whose}. Check the keys, the clock, and that ${region} is enabled for the account.`;
  }
  if (failureOf(error).why === 'denied') {
    return `the credentials${whose} may not call ${action} in ${region}. Use a role with read access.`;
  }
  if (/^E[A-Z_]{3,20}$/.test(code) || name === 'TimeoutError') {
    return `cannot reach ${service} in ${region} (${code || 'timed out'}). Check the network, the Region and AWS_ENDPOINT_URL.`;
  }
  return `cannot read ${reads} in ${region}: ${reasonOf(error)}. Check AWS_ENDPOINT_URL if it is set, and try again.`;
}

/** The groups that match. This is each command's first call, so a failure here ends the command. */
export function readGroups(
  opened: OpenedAccount,
  query: Query<'AutoScalingGroups'> = {},
): Promise<Item<'AutoScalingGroups'>[]> {
  return opened.account.AutoScalingGroups(query).catch((error: unknown) => {
    if (opened.from === undefined) throw new UserError(problemOf(error, READ_GROUPS, opened));
    throw new UserError(
      `${opened.from}: no file lists the groups. Add the output of \`aws autoscaling describe-auto-scaling-groups\`.`,
    );
  });
}

/** A group's name, with the account and Region of its ARN. */
export function subjectOf(opened: OpenedAccount, group: string, arn: string | undefined): GroupSubject {
  const [, , , region, account] = arn?.split(':') ?? [];
  return { account, region: region ?? opened.region, group };
}

/** The subject to look at. For an unknown name it throws a UserError with the nearest names. */
export async function findGroup(opened: OpenedAccount, name: string): Promise<GroupSubject> {
  const [group] = await readGroups(opened, { group: name });
  if (group) return subjectOf(opened, name, group.AutoScalingGroupARN);

  const names = (await readGroups(opened)).flatMap((one) => one.AutoScalingGroupName ?? []);
  const nearest = nearestNames(name, names).map(quoted);
  const check = opened.from === undefined ? ' Check --region and --profile.' : '';
  const hint =
    nearest.length > 0
      ? `Did you mean ${listed(nearest, 3, 'or')}?`
      : `It has ${counted(names.length, 'group')}${names.length > 0 ? `: ${listed(names.map(quoted), 3)}` : ''}.${check}`;
  throw new UserError(`${opened.from ?? opened.region} has no group named ${quoted(name)}. ${hint}`);
}
