/** A Region's name goes into a host name, so nothing else may pass for one. */
export function isRegion(text: string): boolean {
  return /^[a-z]{2,4}(-[a-z]{1,20}){1,3}-\d{1,2}$/.test(text);
}

/** The Region of a zone such as eu-west-1a or us-west-2-lax-1a. */
export function regionOfZone(zone: string): string | undefined {
  return /^[a-z]{2,4}(-[a-z]{1,20}){1,3}-\d{1,2}(?=[a-z]$|-)/.exec(zone)?.[0];
}

/** The Region and the account in an ARN, where it has them. */
export function placeOfArn(arn: string | undefined): { region?: string; account?: string } {
  const [, , , region = '', account = ''] = arn?.startsWith('arn:') ? arn.split(':') : [];
  return { region: isRegion(region) ? region : undefined, account: /^\d{12}$/.test(account) ? account : undefined };
}
