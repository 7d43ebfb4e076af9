// What the plan reader and the template reader both put into a snapshot.
import type { Fact, FactsById } from '../core/model/fact.js';
import type { Image } from '../core/model/resources.js';

/** Stores a fact and gives its id back. A plain assignment would lose the id "__proto__". */
export function storeFact<T>(facts: FactsById<T>, id: string, fact: Fact<T>): string {
  Object.defineProperty(facts, id, { value: fact, enumerable: true, writable: true, configurable: true });
  return id;
}

/** AWS's public SSM parameters have the image's architecture in their names. A Mac's is one of its own. */
export function publicImage(id: string, parameter = id.replace(/^resolve:ssm:/, '')): Image | undefined {
  const words = parameter.startsWith('/aws/service/') ? parameter.split(/[/-]/) : [];
  if (words.some((word) => word.includes('mac'))) return undefined;
  if (words.includes('arm64')) return { id, architecture: 'arm64', volumes: [] };
  return words.includes('x86_64') || words.includes('amd64') ? { id, architecture: 'x86_64', volumes: [] } : undefined;
}
