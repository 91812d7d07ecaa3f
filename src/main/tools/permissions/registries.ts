import { PACKAGE_REGISTRIES } from '../../../shared/contract/names.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Endpoint } from '../web/host-rules.ts'
import type { Grant, PermissionRequest } from './permissions.ts'

/** Of npm, Python, Rust, Go, Ruby and Java, and the mirrors that are usual in China. */
const REGISTRIES = [
  ['registry.npmjs.org', 'registry.yarnpkg.com', 'pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io', 'proxy.golang.org', 'sum.golang.org'],
  ['rubygems.org', 'index.rubygems.org', 'repo.maven.apache.org', 'repo1.maven.org'],
  ['registry.npmmirror.com', 'cdn.npmmirror.com', 'pypi.tuna.tsinghua.edu.cn', 'mirrors.aliyun.com', 'goproxy.cn'],
].flat()

export function isRegistry({ host, port }: Endpoint): boolean {
  return port === 443 && REGISTRIES.includes(host)
}

/** One question for them all, since a single install needs several. */
export function registriesRequest(): PermissionRequest {
  const grant: Grant = { rule: { kind: 'hosts', value: PACKAGE_REGISTRIES }, covers: phrase('tools.covers.registries') }
  return {
    question: {
      title: phrase('tools.ask.registries'),
      subject: REGISTRIES.join(', '),
      notes: [phrase('tools.notes.registries')],
    },
    isCoveredBy: ({ kind, value }) => kind === 'hosts' && value === PACKAGE_REGISTRIES,
    chat: grant,
    always: grant,
  }
}
