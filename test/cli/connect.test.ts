import dns from 'node:dns';
import { join } from 'node:path';
import { GetProductsCommand, PricingClient } from '@aws-sdk/client-pricing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../cli/connect.js';
import { OUTPUTS } from '../../core/stack/stack-outputs.js';
import { ACCOUNT, group } from '../support/account.js';
import { cli, cliJson, folderWith } from '../support/cli.js';
import { queryError } from '../support/fake-aws.js';
import { listen, serveAws, withEnv } from '../support/loopback-server.js';
import { stack, textOf } from '../support/templates.js';

const COMMANDS = [['diagnose'], ['tune', 'shop', '--apply', '--yes'], ['doctor'], ['check', '-', '--live']].map(
  (args) => [args],
);
const ROLE = `arn:aws:iam::${ACCOUNT}:role/reader`;
const CONFIG = `
[profile prod]
aws_access_key_id = PRODKEY
aws_secret_access_key = s
[profile plain]
region = eu-west-1
[profile role]
role_arn = ${ROLE}
source_profile = prod
[profile mfa]
role_arn = ${ROLE}
source_profile = prod
mfa_serial = arn:aws:iam::${ACCOUNT}:mfa/ops
[profile orphan]
role_arn = ${ROLE}
source_profile = gone
[profile half]
aws_access_key_id = HALFKEY
[profile tool]
credential_process = false sw0rdfish
`;
const later = () => new Date(Date.now() + 3_600_000).toISOString();
const ASSUMED = {
  Credentials: { AccessKeyId: 'ROLEKEY', SecretAccessKey: 's', SessionToken: 't', Expiration: later() },
};

/** A machine with a role of its own, from a stand-in for a container's credential service. */
async function machine(variables = {}, config = CONFIG) {
  const role = { AccessKeyId: 'MACHINEKEY', SecretAccessKey: 's', Token: 't', Expiration: later() };
  const { url } = await listen((_request, response) => response.end(JSON.stringify(role)));
  const { env } = withEnv({
    AWS_CONFIG_FILE: join(folderWith({ config }), 'config'),
    AWS_CONTAINER_CREDENTIALS_FULL_URI: url,
    AWS_ACCESS_KEY_ID: undefined,
    AWS_SECRET_ACCESS_KEY: undefined,
    ...variables,
  });
  return { env, stdin: textOf(stack()) };
}

function expectStop({ exit, stdout, stderr }, line) {
  expect({ exit, stdout, stderr }).toEqual({ exit: 2, stdout: '', stderr: expect.stringMatching(line) });
  expect(stderr).not.toMatch(/secret detail|sw0rdfish|fault in asg-guardrail/);
}

describe('profiles', () => {
  it.each(COMMANDS)('%j stops at a misspelled one', async (args) => {
    const { calls } = await serveAws();
    expectStop(await cli([...args, '--profile', 'prdo'], await machine()), /no profile "prdo".*prod/);
    expectStop(await cli(args, await machine({ AWS_PROFILE: 'prdo' })), /no profile "prdo"/);
    expect(calls).toEqual([]);
  });

  it.each([
    ['orphan', /source_profile/],
    ['half', /"half"/],
    ['tool', /credential_process/],
  ])("the broken profile %s does not fall through to the machine's role", async (profile, line) => {
    const { calls } = await serveAws();
    expectStop(await cli(['diagnose', '--profile', profile], await machine()), line);
    expect(calls).toEqual([]);
  });

  it('nor does a broken default profile', async () => {
    await serveAws();
    expectStop(
      await cli(['diagnose'], await machine({}, '[default]\ncredential_process = false')),
      /credential_process/,
    );
  });

  it.each([[[]], [['--profile', 'plain']]])("%j names no credentials, and takes the machine's", async (flags) => {
    const { calls } = await serveAws();
    const { exit, stdout } = await cli(['diagnose', ...flags], await machine());
    expect([exit, calls[0].key, stdout]).toEqual([0, 'MACHINEKEY', expect.stringContaining(ACCOUNT)]);
  });

  it.each(COMMANDS)('%j names a refused sts:AssumeRole', async (args) => {
    await serveAws();
    expectStop(await cli([...args, '--profile', 'role'], await machine()), /sts:AssumeRole.*role\/reader/);
  });

  it('asks once for the MFA code', async () => {
    const { calls } = await serveAws({
      AssumeRole: ASSUMED,
      DescribeAutoScalingGroups: { AutoScalingGroups: [group()] },
    });
    const options = { ...(await machine()), stdin: '123456\n', isTTY: true };
    const { exit, stderr } = await cli(['diagnose', 'shop', '--profile', 'mfa'], options);
    const [first, ...rest] = calls;
    expect([exit, stderr.match(/MFA code for .*mfa\/ops/g).length, first.input.TokenCode]).toEqual([0, 1, '123456']);
    expect(new Set(rest.map(({ key }) => key))).toEqual(new Set(['ROLEKEY']));
  });

  it.each(COMMANDS)('%j cannot ask for it without a terminal', async (args) => {
    await serveAws();
    expectStop(await cli([...args, '--profile', 'mfa'], await machine()), /MFA code.*no terminal/);
  });
});

describe('which account was read', () => {
  it.each([[['diagnose']], [['diagnose', 'other']], [['tune', 'other']], [['tune', 'shop']], [['doctor']]])(
    '%j says',
    async (args) => {
      await serveAws({
        DescribeAutoScalingGroups: ({ input }) =>
          input['AutoScalingGroupNames.member.1'] === 'other' ? {} : { AutoScalingGroups: [group()] },
        DescribeStacks: queryError('ValidationError'),
      });
      const { stdout, stderr } = await cli(args);
      expect(stdout + stderr).toContain(ACCOUNT);
    },
  );
});

it('doctor asks for the MFA code, and names the account of its stack', async () => {
  const StackId = `arn:aws:cloudformation:eu-west-1:${ACCOUNT}:stack/AsgGuardrail/1`;
  const { calls } = await serveAws({
    AssumeRole: ASSUMED,
    DescribeStacks: { Stacks: [{ StackId, StackStatus: 'CREATE_IN_PROGRESS' }] },
  });
  const options = { ...(await machine()), stdin: '123456\n', isTTY: true };
  const { stdout } = await cli(['doctor', '--profile', 'mfa'], options);
  expect(calls.map(({ key }) => key)).toEqual(['PRODKEY', 'ROLEKEY']);
  expect(stdout).toContain(`AsgGuardrail (${ACCOUNT}, eu-west-1)`);
});

describe('proxies', () => {
  /** Every name is this machine, so that a call which goes direct stays on loopback. */
  async function proxied(answer = (response) => response.writeHead(502).end()) {
    const { lookup } = dns;
    const spy = vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
    onTestFinished(() => spy.mockRestore());
    const seen = [];
    const proxy = await listen((request, response) => {
      seen.push(request.url);
      answer(response);
    });
    proxy.server.on('connect', (request, socket) => {
      seen.push(`CONNECT ${request.url}`);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n');
    });
    return { ...proxy, seen, aws: await serveAws() };
  }

  it.each([...COMMANDS, [['diagnose', '--profile', 'role']]])('%j goes through HTTPS_PROXY', async (args) => {
    const { port, seen, aws } = await proxied();
    const AWS_ENDPOINT_URL = `https://aws.test:${aws.port}`;
    const options = await machine({ AWS_ENDPOINT_URL, HTTPS_PROXY: `ops:sw0rdfish@127.0.0.1:${port}` });
    expectStop(await cli(args, options), /407.*HTTPS_PROXY/);
    expect(seen).toEqual([`CONNECT aws.test:${aws.port}`]);
  });

  it.each([
    ['api.aws.test', '', true],
    ['api.aws.test', 'ws.test,api.aws.test:1', true],
    ['api.aws.test', 'other.test, AWS.test', false],
    ['api.aws.test', '.aws.test', false],
    ['api.aws.test', '*.aws.test', false],
    ['api.aws.test', '*', false],
    ['localhost', '', false],
    ['127.0.0.1', '', false],
  ])('%s with NO_PROXY=%s is proxied: %s', async (host, NO_PROXY, isProxied) => {
    const { url, seen, aws } = await proxied((response) => response.writeHead(403).end());
    await cli(
      ['diagnose'],
      await machine({ AWS_ENDPOINT_URL: `http://${host}:${aws.port}`, http_proxy: url, NO_PROXY }),
    );
    expect([seen.length > 0, aws.calls.length > 0]).toEqual([isProxied, !isProxied]);
  });

  it('refuses a proxy that is no URL, without quoting it', async () => {
    await serveAws();
    expectStop(
      await cli(['diagnose'], await machine({ HTTPS_PROXY: 'socks5://ops:sw0rdfish@127.0.0.1' })),
      /HTTPS_PROXY/,
    );
  });
});

describe("a reply that is not AWS's", () => {
  const PAGE = '<!DOCTYPE html><html><body>Sign in, sw0rdfish</body></html>';

  it.each(COMMANDS)('%j stops at a sign-in page', async (args) => {
    await serveAws({ '*': PAGE });
    expectStop(await cli(args, await machine()), /not from AWS.*proxy/);
  });

  const stackWithQueue = {
    Stacks: [
      {
        StackId: `arn:aws:cloudformation:eu-west-1:${ACCOUNT}:stack/AsgGuardrail/1`,
        StackStatus: 'CREATE_COMPLETE',
        Outputs: [{ Description: OUTPUTS.queueUrl, OutputValue: 'http://127.0.0.1/1/events' }],
      },
    ],
  };

  it.each([...COMMANDS, [['diagnose', 'shop']]])('%j does not pass after a page on a later read', async (args) => {
    const first = { DescribeAutoScalingGroups: { AutoScalingGroups: [group()] }, DescribeStacks: stackWithQueue };
    await serveAws({ ...first, '*': PAGE });
    const { exit, stderr } = await cli(args, await machine());
    expect([exit, stderr]).toEqual([2, expect.stringMatching(/127.0.0.1 is not from AWS.*proxy/)]);
  });

  it.each([[['diagnose']], [['diagnose', 'shop']], [['tune', 'shop']], [['doctor']]])(
    '%j passes with STS blocked, and its JSON names the account',
    async (args) => {
      const groups = { AutoScalingGroups: [group()] };
      const denied = { status: 403, body: '{"__type":"AccessDeniedException"}' };
      const answers = { DescribeAutoScalingGroups: groups, DescribeStacks: stackWithQueue, '': denied };
      await serveAws({ ...answers, GetCallerIdentity: PAGE });
      expect(await cliJson(args)).toMatchObject({ exit: 0, read: [{ account: ACCOUNT, region: 'eu-west-1' }] });
    },
  );

  it('is no error when it answers a price read', async () => {
    await serveAws({ '*': PAGE });
    const { connection, refuseForeignReplies } = await connect({}, process.env);
    const prices = new PricingClient(connection).send(new GetProductsCommand({ ServiceCode: 'AmazonEC2' }));
    await expect(prices).rejects.toThrow('not from AWS');
    expect(refuseForeignReplies).not.toThrow();
  });

  it.each([
    [200, '<html><body>Sign in</body></html>'],
    [200, '<?xml version="1.0"?><html/>'],
    [200, ''],
    [200, 'Sign in'],
    [200, '{}'],
    [200, '<DescribeAutoScalingGroupsResponse><DescribeAutoScalingGroupsResult>'],
    [302, ''],
    [404, PAGE],
  ])('status %i with %j is not a Region with no groups', async (status, body) => {
    await serveAws({ '*': { status, body } });
    expectStop(await cli(['diagnose']), /eu-west-1/);
  });

  it.each([[['a']], [['a', 'b']]])('paging stops when the tokens %j repeat', { timeout: 10_000 }, async (tokens) => {
    const { calls } = await serveAws({ '*': () => ({ NextToken: tokens[calls.length % tokens.length] }) });
    expectStop(await cli(['diagnose']), /EndlessPaging/);
    expect(calls).toHaveLength(tokens.length + 1);
  });
});
