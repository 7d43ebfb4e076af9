// The ways that tools print AWS's messages, each with room for other text beside the message.

export const wrapped = (text, width) => text.match(new RegExp(`\\S.{0,${width}}(?= |$)|\\S+`, 'g'));
const behind = (prefix, lines) => lines.map((line) => prefix + line).join('\n');
const cell = (text) => `"${text.replaceAll('"', '""')}"`;

export const applyError = (message) =>
  `Error: waiting for Auto Scaling Group (shop) capacity satisfied: scaling activity (7e57ab1e-0000-4000-8000-000000000001): Failed: ${message}`;
const event = (message, other) => ({
  'detail-type': 'EC2 Instance Launch Unsuccessful',
  detail: { NotificationMetadata: other, AutoScalingGroupName: 'shop', StatusMessage: message, Note: other },
});

/** What CI systems and log stores put before each line. */
export const PREFIXES = {
  GitHub: 'deploy\tApply\t2026-05-12T10:00:00.1234567Z ',
  GitLab: '2026-05-12T10:00:00.123456Z 01E ',
  'GitLab, after a section mark': '2026-05-12T10:00:00.123456Z 00O+\u001b[0Ksection_start:1778580000:apply\u001b[0K',
  Buildkite: '\u001b_bk;t=1778580000123\u0007',
  'Buildkite, without its escapes': '_bk;t=1778580000123',
  TeamCity: '[10:00:00] :\t [Step 2/3] ',
  'TeamCity, on standard error': '[10:00:00]W:\t\t [Step 2/3] ',
  'TeamCity, as its page shows it': '[10:00:00][Step 2/3] ',
  Jenkins: '[2026-05-12T10:00:00.123Z] [eu-prod] ',
  CodeBuild: '[Container] 2026/05/12 10:00:00.123456 ',
  Bamboo: 'build\t12-May-2026 10:00:00\t',
  'a Docker build': '#14 12.345 ',
  'Cloud Build': 'Step #2 - "apply": ',
  Drone: '[apply:L14:3s] ',
  kubectl: '[pod/runner-0/main] 2026-05-12T10:00:00.123456789Z stdout F ',
  syslog: 'May 12 10:00:00 runner-1 deploy[812]: ',
  'a provisioner': 'null_resource.inner (local-exec): ',
};

/** Each takes a message and some other text. */
export const LAYOUTS = {
  'lines of their own': (message, other) => [other, message, other].join('\n'),
  'one line': (message, other) => `${other} ${message} ${other}`,
  "Terraform's error": (message, other) => `${other} ${applyError(message)} ${other}`,
  "Terraform's box": (message, other) =>
    [other, '╷', behind('│ ', [...wrapped(applyError(message), 70), other]), '╵', other].join('\n'),
  "the AWS CLI's error": (message, other) =>
    `${other}\nAn error occurred (ValidationError) when calling the RunInstances operation: ${message} ${other}`,
  "a stack's event": (message, other) =>
    `${other} | CREATE_FAILED | AWS::AutoScaling::AutoScalingGroup | Web | ${message} | ${other}`,
  'cells of CSV': (message, other) => [other, cell(applyError(message)), cell(other)].join(','),
  'bare cells of CSV': (message, other) => [other, message, other].join(','),
  'cells with tabs': (message, other) => [other, message, other].join('\t'),
  'an event in CSV': (message, other) => [other, cell(JSON.stringify(event(message, other))), cell(other)].join(','),
  'an event': (message, other) => JSON.stringify(event(message, other)),
  'an event in an envelope': (message, other) =>
    JSON.stringify({ Subject: other, Message: JSON.stringify(event(message, other)), Signature: other }, null, 2),
  'a JSON log': (message, other) =>
    JSON.stringify({ address: other, message: `${other} ${applyError(message)} ${other}`, filename: other }),
  "a JSON log's message": (message, other) => JSON.stringify({ message: `${other} ${message}\n${other}`, env: other }),
  logfmt: (message, other) => `level=error env=${JSON.stringify(other)} msg=${JSON.stringify(message)} ${other}`,
  ...Object.fromEntries(
    Object.entries(PREFIXES).map(([name, prefix]) => [
      name,
      (message, other) => behind(prefix, [other, ...wrapped(applyError(message), 80), other]),
    ]),
  ),
};
