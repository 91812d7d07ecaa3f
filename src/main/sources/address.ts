import { unescape as decode } from 'node:querystring'
import { fail } from '../../shared/errors.ts'

export interface GitAddress {
  /** The repository, without a user name or password. */
  url: string
  ref?: string
  /** A folder inside the repository. */
  folder?: string
  credentials?: { username: string; password: string }
  /** The whole address without its credentials, safe to show and to store. */
  text: string
}

const SSH = /^(?:ssh:\/\/)?git@([\w.-]+)(?::\d+\/|[:/])(.+)$/
/** A page of GitHub, GitLab or Gitee that shows a folder or a file. */
const PAGE = /^(\/[^/]+\.git|\/[^/]+\/.+?)(?:\/-)?\/(?:tree|blob)\/([^/]+)\/?(.*)$/

export function isRemote(source: string): boolean {
  return SSH.test(source) || /^(?!file:)[a-z][a-z+]+:\/\//i.test(source)
}

/** Reads a clone address with an optional `#branch`, or the address of a page. An SSH address is tried over HTTPS. */
export function parseAddress(source: string): GitAddress {
  const address = URL.parse(source.trim().replace(SSH, 'https://$1/$2'))
  if (!address || !['http:', 'https:'].includes(address.protocol)) throw fail('invalid', 'skillInstall.badAddress')
  const path = address.pathname.replace(/\/+$/, '')
  const [, repository = path, ref = address.hash.slice(1), folder = ''] = PAGE.exec(path) ?? []
  return {
    url: address.origin + repository,
    ref: decode(ref).replace(/^HEAD$/, '') || undefined,
    folder: decode(folder).replace(/(^|\/)skill\.md$/i, '') || undefined,
    credentials: address.username
      ? { username: decode(address.username), password: decode(address.password) }
      : undefined,
    text: address.origin + path + (repository === path ? address.hash : ''),
  }
}
