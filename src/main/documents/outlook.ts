import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import library from '@kenjiuno/msgreader'
import type { Mail } from './mail.ts'

// Depending on the loader, the default export of this CommonJS module is its class, or holds it.
const MsgReader = (library as { default?: typeof library }).default ?? library
/** Windows' numbers for the encodings whose name is not `windows-<number>`. */
const CODE_PAGES: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  20127: 'ascii',
  20866: 'koi8-r',
  28591: 'iso-8859-1',
  28592: 'iso-8859-2',
  28605: 'iso-8859-15',
  50220: 'iso-2022-jp',
  51949: 'euc-kr',
  54936: 'gb18030',
  65001: 'utf-8',
}

const encodingOf = (codePage: number): string => CODE_PAGES[codePage] ?? `windows-${codePage}`

/** A message as Outlook saves it. */
export function parseMsg(bytes: Uint8Array): Mail {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const { error, messageCodepage = 1252, internetCodepage = 65001 } = new MsgReader(view).getFileData()
  if (error) throw new Error('It is damaged, or not an Outlook message.')
  // Only the message itself tells the encoding of its older kind of text.
  const reader = new MsgReader(view)
  reader.parserConfig = { ansiEncoding: encodingOf(messageCodepage) }
  const message = reader.getFileData()
  const recipients = (kind: string): Mail['to'] =>
    message.recipients
      ?.filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name = '', smtpAddress, email = '' }) => ({ name, address: smtpAddress ?? email }))
  return {
    from: { name: message.senderName ?? '', address: message.senderSmtpAddress ?? message.senderEmail ?? '' },
    to: recipients('to'),
    cc: recipients('cc'),
    bcc: recipients('bcc'),
    date: message.clientSubmitTime ?? message.messageDeliveryTime,
    subject: message.subject,
    html: message.bodyHtml ?? (message.html && legacyHookDecode(message.html, encodingOf(internetCodepage))),
    text: message.body ?? (message.compressedRtf && '[Text in Outlook’s rich format, not read]'),
    attachments: (message.attachments ?? []).map((attached) => {
      const { fileName, content } = reader.getAttachment(attached)
      return { filename: fileName, mimeType: attached.attachMimeTag ?? '', content }
    }),
  }
}
