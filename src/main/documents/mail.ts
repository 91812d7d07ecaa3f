import PostalMime, { type Address, type Email } from 'postal-mime'
import { isCompoundFile } from './formats.ts'
import { htmlToMarkdown } from './html.ts'

/** Gives the text of an attached file, or fails. */
type ReadAttached = (name: string, mediaType: string, bytes: Uint8Array) => Promise<string>

export interface Mail extends Pick<Email, 'from' | 'to' | 'cc' | 'bcc' | 'date' | 'subject' | 'html' | 'text'> {
  attachments: Pick<Email['attachments'][number], 'filename' | 'mimeType' | 'content'>[]
}

async function parseEml(bytes: Uint8Array): Promise<Mail> {
  const mail = await PostalMime.parse(bytes)
  // As written: the parser's own date is in UTC, which may be another day.
  return { ...mail, date: mail.headers.find(({ key }) => key === 'date')?.value }
}

export async function mailText(bytes: Uint8Array, readAttached: ReadAttached): Promise<string> {
  const mail = isCompoundFile(bytes) ? (await import('./outlook.ts')).parseMsg(bytes) : await parseEml(bytes)
  const fields = {
    From: people([mail.from]),
    To: people(mail.to),
    Cc: people(mail.cc),
    Bcc: people(mail.bcc),
    Date: mail.date,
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
