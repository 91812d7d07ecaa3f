import type { RequestListener } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { type Context, Hono } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Api } from '../../shared/contract/index.ts'
import { type ErrorKind, fail, failureOf } from '../../shared/errors.ts'
import { type Phrase, phrase } from '../../shared/i18n/phrase.ts'
import type { HttpDeps } from './deps.ts'
import { addRoutes } from './routes.ts'
import type { Bearer } from '../storage/api-tokens.ts'

export interface Env {
  Bindings: HttpBindings
  Variables: { bearer: Bearer; agents: Api['agents'] }
}

const STATUS: Record<ErrorKind, ContentfulStatusCode> = {
  invalid: 400,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  failed: 500,
}

function refuse(c: Context, status: ContentfulStatusCode, { key, text }: Phrase): Response {
  return c.json({ error: text, code: key.split('.').at(-1) }, status)
}

export function createListener(deps: HttpDeps, bearerOf: (token: string) => Bearer | undefined): RequestListener {
  const app = new Hono<Env>()

  app.use(async (c, next) => {
    c.header('X-Content-Type-Options', 'nosniff')
    c.header('Cache-Control', 'no-store')
    // A web page can reach a loopback port, even under its own host name by DNS rebinding. The Host or Origin header
    // that its browser sends gives it away.
    const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${c.env.incoming.socket.localPort}`)
    const origin = c.req.header('origin')
    const isLocal = hosts.includes(c.req.header('host')?.toLowerCase() ?? '')
    if (!isLocal || (origin !== undefined && !hosts.some((host) => origin === `http://${host}`))) {
      return refuse(c, 403, phrase('gate.http.wrongHost'))
    }
    const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1]
    const bearer = token && bearerOf(token)
    if (!bearer) {
      c.header('WWW-Authenticate', 'Bearer')
      return refuse(c, 401, phrase('gate.http.unauthorized'))
    }
    c.set('bearer', bearer)
    c.set('agents', deps.apiFor({ role: bearer.role, via: 'http' }).agents)
    return next()
  })
  addRoutes(app)
  app.notFound((c) => {
    throw fail('not-found', 'gate.http.noSuchRoute', { method: c.req.method, path: c.req.path })
  })
  app.onError((error, c) => {
    const failure = failureOf(error)
    return refuse(c, failure.key === 'gate.http.tooLarge' ? 413 : STATUS[failure.kind], failure)
  })
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  return (request, response) => void listener(request, response)
}
