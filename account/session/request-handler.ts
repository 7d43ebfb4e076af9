import { NodeHttpHandler } from '@smithy/node-http-handler';
import type { HttpRequest, HttpResponse } from '@smithy/types';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import pTimeout from 'p-timeout';
import { RETRIES } from '../client-config.js';
import { ForeignReply } from '../read-failure.js';

export interface Proxies {
  http?: URL;
  https?: URL;
  /** The entries of NO_PROXY. */
  direct: string[];
}

type Request = Parameters<NodeHttpHandler['handle']>[0];
type Options = Parameters<NodeHttpHandler['handle']>[1];
type Reply = ReturnType<NodeHttpHandler['handle']>;

export interface RequestHandler {
  handle(request: Request, options?: Options): Reply;
}

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[?::1\]?)$/;
/** AWS's largest pages have a few megabytes. */
const LONGEST_REPLY = 64 * 2 ** 20;
const XML_ROOT = /^\s*(?:<\?xml[^>]*>\s*)?<(\w*(?:Response|Exception|Error))\b[^<>]*?(\/?)>/;

/** As in the AWS CLI, an entry covers its subdomains, with or without a leading dot. */
function goesDirect({ hostname, port, protocol }: HttpRequest, direct: readonly string[]): boolean {
  const names = [`.${hostname}`, `.${hostname}:${port ?? (protocol === 'https:' ? 443 : 80)}`];
  const covers = (entry: string): boolean => names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, '.')));
  return LOOPBACK.test(hostname) || direct.includes('*') || direct.some(covers);
}

function isWholeXml(text: string): boolean {
  const [, root, selfClosed] = XML_ROOT.exec(text) ?? [];
  return root !== undefined && (selfClosed === '/' || text.trimEnd().endsWith(`</${root}>`));
}

/** The SDK reads any page with status 200 as an empty answer, and any with 404 as "not found". */
function isForeign(request: HttpRequest, { statusCode, headers }: HttpResponse, text: string): boolean {
  const isRetried = statusCode === 429 || (statusCode >= 500 && statusCode !== 511);
  if (isRetried || 'x-amzn-errortype' in headers || isWholeXml(text)) return false;
  const wantsXml = request.headers['content-type']?.includes('urlencoded');
  return wantsXml || !text.trimStart().startsWith('{');
}

async function exchange(handler: NodeHttpHandler, request: Request, abortSignal: AbortSignal): Reply {
  const { response } = await handler.handle(request, { abortSignal });
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response.body) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LONGEST_REPLY) throw new ForeignReply(response.statusCode);
  }
  response.body = Buffer.concat(chunks);
  if (isForeign(request, response, response.body.toString())) throw new ForeignReply(response.statusCode);
  return { response };
}

/**
 * How the CLI's calls travel: through the user's proxy, and only with a whole reply that is AWS's. The SDK's own
 * time limit ends when the headers arrive, so it does not stop a reply that drips.
 */
export function requestHandlerFor({ http, https, direct }: Proxies): RequestHandler {
  const { connectionTimeout, requestTimeout } = RETRIES.requestHandler;
  const plain = new NodeHttpHandler({ connectionTimeout });
  const proxied = new NodeHttpHandler({
    httpAgent: http && new HttpProxyAgent(http, { keepAlive: true }),
    httpsAgent: https && new HttpsProxyAgent(https, { keepAlive: true }),
  });
  return {
    async handle(request, options) {
      const proxy = request.protocol === 'https:' ? https : http;
      const handler = proxy && !goesDirect(request, direct) ? proxied : plain;
      const call = new AbortController();
      // A caller can give up sooner, as a price read does.
      const limits = { milliseconds: requestTimeout, signal: options?.abortSignal as AbortSignal | undefined };
      try {
        return await pTimeout(exchange(handler, request, call.signal), limits);
      } catch (error) {
        call.abort();
        throw error;
      }
    },
  };
}
