import { parse } from 'yaml'

/** Every value stays the text that was typed, so `contains: 1.50` means "1.50". */
export function parseAsText(yaml: string): unknown {
  return parse(yaml.replace(/\r\n?/g, '\n'), { schema: 'failsafe', logLevel: 'error' })
}
