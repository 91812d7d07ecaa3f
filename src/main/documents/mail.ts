import PostalMime, { type Address } from 'postal-mime'
import { htmlToMarkdown } from './html.ts'

/** Gives the text of an attached file, or fails. */
type ReadAttached = (name: string, mediaType: string, bytes: Uint8Array) => Promise<string>

export async function mailText(bytes: Uint8Array, readAttached: ReadAttached): Promise<string> {
  const mail = await PostalMime.parse(bytes)
  const fields = {
    From: people([mail.from]),
    To: people(mail.to),
    Cc: people(mail.cc),
    Bcc: people(mail.bcc),
    // As written: the parser's own date is in UTC, which may be another day.
    Date: mail.headers.find(({ key }) => key === 'date')?.value,
    Subject: mail.subject,
  }
  const head = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []))
  // Mail programs show the HTML, and the plain part has lost its tables and strike-through.
  const parts = [head.join('\n'), (mail.html && htmlToMarkdown({ html: mail.html })) || mail.text?.trim()]
  for (const { filename, mimeType, content } of mail.attachments) {
    const name = filename ?? mimeType
    parts.push(
      await readAttached(name, mimeType, new Uint8Array(content as ArrayBuffer)).then(
        (text) => `[Attached file: ${name}]\n${text}\n[End of ${name}]`,
        () => `[Attached file, not read: ${name}]`,
      ),
    )
  }
  return parts.filter(Boolean).join('\n\n')
}

function people(addresses: (Address | undefined)[] = []): string {
  return addresses
    .flatMap((one) => one?.group ?? one ?? [])
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(', ')
}
