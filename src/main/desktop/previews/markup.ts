const LINK = /<link(?=[\s/])([^<>]*>)?/gi
const ATTRIBUTE = /([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g
const STYLESHEET_ATTRIBUTES = ['href', 'media', 'title', 'disabled']

/**
 * Takes from HTML every way to ask for a name lookup, which no header can forbid. It goes by spelling, not by parsing,
 * so it cannot disagree with the browser about where a tag starts: names of tags and attributes have no escapes.
 */
export function withoutLookups(html: string): string {
  return (
    html
      .replace(LINK, (_, rest: string = '') => stylesheetOf(rest) ?? `<meta${rest}`)
      // A frame's markup may be escaped. In text this reads the same, but as an attribute it is an unknown one.
      .replace(/(srcdo)(c)/gi, (_, start: string, last: string) => `${start}&#${last.charCodeAt(0)};`)
  )
}

/** Written afresh, so that it is nothing but a stylesheet. */
function stylesheetOf(attributes: string): string | undefined {
  const values = new Map(
    [...attributes.matchAll(ATTRIBUTE)].map(([, name = '', ...value]) => [name.toLowerCase(), value.join('')]),
  )
  const kinds = values.get('rel')?.toLowerCase().split(/\s+/) ?? []
  if (!kinds.includes('stylesheet') || kinds.includes('alternate')) return undefined
  const kept = [...values].filter(([name]) => STYLESHEET_ATTRIBUTES.includes(name))
  return `<link rel="stylesheet"${kept.map(([name, value]) => ` ${name}="${value.replaceAll('"', '&quot;')}"`).join('')}>`
}

/** Only decides whether running them is offered. A frame's own markup counts, since it too is held back. */
export function hasScripts(html: string): boolean {
  return /<script[\s>]|\s(?:on[a-z]{3,30}|srcdoc)\s*=|["'=]javascript:/i.test(html)
}
