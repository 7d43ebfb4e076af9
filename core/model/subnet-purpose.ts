/** Names that the usual VPC modules and landing zones give to subnets with routes or rules of their own. */
const PURPOSES = new Set(
  `public dmz ingress egress nat alb elb nlb lb db database data rds elasticache cache redshift intra isolated
  tgw transit attachment firewall inspection endpoint endpoints vpce pod pods`.split(/\s+/),
);

/** The words of a subnet's name that say what it is for, as "isolated" in "App/Vpc/IsolatedSubnet1". */
export function purposeOf(name: string): string {
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
  return words
    .map((word) => word.toLowerCase())
    .filter((word) => PURPOSES.has(word))
    .join(' ');
}
