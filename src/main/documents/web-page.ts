import { labelToName, legacyHookDecode } from '@exodus/bytes/encoding.js'
import sniffEncoding from 'html-encoding-sniffer'
import { decode } from '../text/decode.ts'
import { htmlToMarkdown } from './html.ts'

export interface Served {
  bytes: Uint8Array
  url: string
  /** From the `Content-Type` header. */
  charset?: string
}

/** Decoded as a browser would: by its BOM, its header or its `<meta>`, and failing those by its bytes. */
export function webPageText({ bytes, url, charset }: Served): string {
  const defaultEncoding = decode(bytes)?.encoding
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding })
  return htmlToMarkdown({ html: legacyHookDecode(bytes, encoding), url })
}

/** Nothing unless the server names an encoding that exists. */
export function declaredText({ bytes, charset = '' }: Served): string | undefined {
  return labelToName(charset) ? legacyHookDecode(bytes, charset) : undefined
}
