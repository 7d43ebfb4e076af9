export type { Note, Report } from '../core/model/note.js';
export { AsgGuardrail } from './asg-guardrail.js';
export type { AsgGuardrailProps } from './props.js';
