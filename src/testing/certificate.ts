import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'

export interface Certificate {
  key: string
  cert: string
  /** The file of the authority that signed it, which a client must be told to trust. */
  authority: string
}

/** Makes an authority in a new folder, as a company has one, and a certificate from it for 127.0.0.1. */
export async function makeCertificate(folder: string): Promise<Certificate> {
  mkdirSync(folder)
  const openssl = execa({ cwd: folder })
  const request = 'req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ')
  await openssl`openssl ${request} -subj /CN=Authority -keyout authority.key -out authority.pem`
  await openssl`openssl ${request} -subj /CN=Server -keyout server.key -out server.pem -CA authority.pem
    -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE`
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8')
  return { key: read('server.key'), cert: read('server.pem'), authority: join(folder, 'authority.pem') }
}
