import { Lexer } from 'marked'

/** The marks that would close the code block in which a text ends, if it ends in one. */
export function openFenceOf(markdown: string): string | undefined {
  if (!/```|~~~/.test(markdown)) return undefined
  // A block that is open swallows what follows it.
  const last = new Lexer().blockTokens(`${markdown.replace(/\r\n?/g, '\n')}\n\n.`, []).at(-1)
  return last?.type === 'code' ? /`{3,}|~{3,}/.exec(last.raw)?.[0] : undefined
}
