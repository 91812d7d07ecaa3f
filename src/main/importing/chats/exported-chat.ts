/** A chat of any export, as a tree. */
export interface ExportedChat {
  product: 'ChatGPT' | 'Claude'
  id: string
  title: string
  createdAt?: number
  nodes: ExportedNode[]
  /** Where the branch that was in view ends. By default, in the newest message. */
  currentId?: string
}

/** One with neither text nor documents is not shown. Its reasoning goes to the reply that follows. */
export interface ExportedNode {
  id: string
  parentId?: string
  role: 'user' | 'assistant'
  text: string
  reasoning?: string
  model?: string
  createdAt?: number
  documents?: { name: string; text: string }[]
  /** How many pictures and files `text` only names. */
  filesLeftOut?: number
}

const LATEST_SECONDS = 1e11

/** From Unix seconds, milliseconds or an ISO date. */
export function timeOf(value: unknown): number | undefined {
  const given = typeof value === 'number' && value < LATEST_SECONDS ? value * 1000 : value
  const time = typeof given === 'number' || typeof given === 'string' ? new Date(given).getTime() : 0
  return time > 0 ? time : undefined
}

export const paragraphs = (texts: (string | undefined)[]): string => texts.filter((text) => text?.trim()).join('\n\n')

export function fenced(code: string, language = ''): string {
  const longest = code.matchAll(/`{3,}/g).reduce((most, [run]) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return code.trim() && `${fence}${/^[\w+#-]+$/.test(language) ? language : ''}\n${code}\n${fence}`
}

/** Stands where a picture or a file was, for the reader and for the model. */
export const leftOut = (name: string): string => `[Not imported: ${name || 'file'}]`
