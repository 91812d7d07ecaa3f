import { fail, type PrenticeError } from '../../shared/errors.ts'

/** Chromium's codes, such as `net::ERR_CERT_AUTHORITY_INVALID`, and Node's codes and messages, but no host's name. */
const BAD_CERTIFICATE = /CERT_|\bcertificate(?![\w.:-])/

/** The failure to report if a connection failed over its server's certificate, where checking the network is no help. */
export function certificateFault(address: string, cause: string): PrenticeError | undefined {
  if (!BAD_CERTIFICATE.test(cause)) return undefined
  // Node adds advice on flags of its own, after a semicolon.
  const [reason = cause] = cause.split(';')
  return fail('failed', 'common.errors.badCertificate', { host: new URL(address).host, reason })
}
