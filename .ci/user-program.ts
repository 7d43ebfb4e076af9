// A user's program. try-installs builds it against the installed package.
import { check, explain, type Note, type Report, UserError } from 'asg-guardrail/api';

const report: Report = explain("The key pair 'ops' does not exist. Launching EC2 instance failed.");
const note: Note | undefined = report.notes[0];
check(['missing.json']).catch((error) => console.log(note?.cause, error instanceof UserError));

// @ts-expect-error If the declarations did not resolve, any value would pass.
export const wrong = (): Report => explain('', { dialect: 'latin' });
