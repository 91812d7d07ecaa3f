/** The JSON object in a model's reply, which often comes wrapped in a code fence or a sentence. */
export function jsonIn(reply: string): unknown {
  return JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1))
}
