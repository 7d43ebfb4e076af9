// EC2 gives the same errors to every caller. The text around one shows who asked for the launch.
import { REACH, type Span } from './bounds.js';
import { CLOSER } from './hits.js';

/** What launches instances with no Auto Scaling group. */
export type Launcher = 'instance' | 'karpenter';

const GROUP =
  /auto[ _]?scaling ?_?(?:group|activit)|scaling activity|AsgInstance|node[ _]?group|autoscaling\.amazonaws|Launching a new EC2/;
const KARPENTER = /karpenter\.(?:sh|k8s\.aws)\b|nodeclaim|nodeclass|controller\.provision|with fleet error\(s\)/;
const INSTANCE =
  /creating EC2 (?:Spot )?Instance|launching source (?:spot )?instance|(?:with|\*|"address": ?") ?(?:module\.\S{1,300}\.)?aws_(?:spot_)?instance(?:_request)?\.|AWS::EC2::Instance\b|calling the RunInstances|EC2: RunInstances/;
const SIGN = new RegExp(
  `${GROUP.source}|${CLOSER.source}|(?<karpenter>${KARPENTER.source})|(?<instance>${INSTANCE.source})`,
  'gi',
);

/** The nearest sign before the message decides, or else the first after it. Undefined for a group, or with no sign. */
export function launcherOf(line: string, { start, end }: Span): Launcher | undefined {
  const before = [...line.slice(Math.max(0, start - 3 * REACH), end).matchAll(SIGN)];
  const [after] = line.slice(end, end + REACH).matchAll(SIGN);
  // A controller's wrapper comes first, and the SDK's name for the call after it.
  const signs = before.length > 0 ? before.slice(before.at(-1)?.groups?.instance ? -2 : -1) : [after];
  if (signs.some((sign) => sign?.groups?.karpenter)) return 'karpenter';
  return signs.at(-1)?.groups?.instance ? 'instance' : undefined;
}
