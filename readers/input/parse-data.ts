import { parseJson } from './parse-json.js';
import type { TokenCount } from './parse-yaml.js';
import { leadingTextProblem } from './problems.js';
import { type Input, notText } from './read-text.js';
import { UserError } from './user-error.js';

/** The objects and arrays in a file of JSON, JSON Lines, JSON documents one after another, or YAML. */
export async function parseData(input: Input, yamlCount?: TokenCount): Promise<unknown[]> {
  const { name, text } = input;
  const first = /\S/.exec(text)?.[0];
  if (first === undefined) throw new UserError(`${name}: the file is empty. Save the command's output again.`);
  if (text.includes('\0')) throw notText(name);
  if (first === '{' || first === '[') return parseJson(input);
  const problem = leadingTextProblem(input);
  if (problem) throw problem;

  const { parseYaml } = await import('./parse-yaml.js');
  const values = parseYaml(input, yamlCount);
  if (values.length === 0 || values.some((value) => typeof value !== 'object')) {
    throw new UserError(`${name}: holds no JSON or YAML data. Save the command's output with --output json.`);
  }
  return values;
}
