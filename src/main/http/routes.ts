import type { Context, Hono } from 'hono'
import type { FileChange } from '../../shared/contract/agents.ts'
import { fail } from '../../shared/errors.ts'
import { MAX_FILE_BYTES } from '../agents/limits.ts'
import { bytesOf } from '../base/body.ts'
import { decodeText, requireText } from '../text/decode.ts'
import type { Env } from './app.ts'

const AGENT = '/api/agents/:agentId'
const FILE = `${AGENT}/files/:path{.+}` as const
const PROPOSAL = `${AGENT}/pending/:id` as const

/** Hono's own limit works only by replacing the process's global `Request`, which a library must not do. */
function bodyBytes({ env: { incoming } }: Context<Env>): Promise<Buffer> {
  const tooLarge = (): Error => fail('invalid', 'gate.http.tooLarge', { megabytes: MAX_FILE_BYTES / 2 ** 20 })
  return bytesOf(incoming.iterator({ destroyOnReturn: false }), MAX_FILE_BYTES, tooLarge)
}

/** The contract checks the fields, so they are passed on as they came. */
async function bodyOf<Fields>(c: Context<Env>): Promise<Fields> {
  const text = decodeText(await bodyBytes(c), c.req.path)
  try {
    return JSON.parse(text || '{}') ?? {}
  } catch {
    throw fail('invalid', 'gate.http.badJson')
  }
}

/** Each route is one method of the contract, which checks the caller's role. */
export function addRoutes(app: Hono<Env>): void {
  app.use(`${AGENT}/*`, (c, next) => {
    const { agentId } = c.var.bearer
    if (agentId !== undefined && agentId !== c.req.param('agentId')) throw fail('forbidden', 'gate.http.otherAgent')
    return next()
  })
  app.use(`${PROPOSAL}/*`, async (c, next) => {
    const { id, agentId } = c.req.param()
    const proposal = await c.var.agents.proposal({ id })
    if (proposal.agentId !== agentId) throw fail('not-found', 'gate.errors.noSuchProposal', { id })
    return next()
  })

  async function propose(
    c: Context<Env>,
    request: Parameters<Env['Variables']['agents']['propose']>[0],
  ): Promise<Response> {
    const { chatId, unshown } = c.var.bearer
    const proposal = await c.var.agents.propose({ ...request, chatId })
    unshown?.push(proposal.id)
    return c.json(proposal, 202)
  }

  function proposeOne(c: Context<Env>, agentId: string, change: FileChange): Promise<Response> {
    const { intent, impact, base: baseCommit } = c.req.query()
    return propose(c, { agentId, intent, impact, baseCommit, changes: [change] })
  }

  app.get('/api/agents', async (c) => c.json(await c.var.agents.list()))
  app.get(`${AGENT}/files`, async (c) =>
    c.json(await c.var.agents.files({ ...c.req.param(), commit: c.req.query('commit') })),
  )
  app.get(FILE, async (c) => {
    const { text, path, commit } = await c.var.agents.file({ ...c.req.param(), commit: c.req.query('commit') })
    return c.text(requireText(text, path), 200, { 'Prentice-Commit': commit })
  })
  app.put(FILE, async (c) => {
    const { agentId, path } = c.req.param()
    return proposeOne(c, agentId, { path, content: await bodyBytes(c) })
  })
  app.delete(FILE, (c) => proposeOne(c, c.req.param('agentId'), { path: c.req.param('path'), delete: true }))

  app.get(`${AGENT}/pending`, async (c) => c.json(await c.var.agents.pending(c.req.param())))
  app.post(`${AGENT}/pending`, async (c) => {
    const body = await bodyOf<{ changes: FileChange[] }>(c)
    return propose(c, { ...body, ...c.req.param() })
  })
  app.get(PROPOSAL, async (c) => c.json(await c.var.agents.proposalDiff(c.req.param())))
  app.post(`${PROPOSAL}/apply`, async (c) =>
    c.json(await c.var.agents.apply({ ...(await bodyOf<{ hash: string }>(c)), ...c.req.param() })),
  )
  app.post(`${PROPOSAL}/reject`, async (c) =>
    c.json(await c.var.agents.reject({ ...(await bodyOf<object>(c)), ...c.req.param() })),
  )

  app.get(`${AGENT}/history`, async (c) => {
    const { before, limit } = c.req.query()
    return c.json(await c.var.agents.history({ ...c.req.param(), before, limit: limit ? Number(limit) : undefined }))
  })
  for (const reversal of ['rollback', 'undo'] as const) {
    app.post(`${AGENT}/${reversal}`, async (c) => {
      const { commit } = await bodyOf<{ commit: string }>(c)
      return c.json(await c.var.agents[reversal]({ agentId: c.req.param('agentId'), commit }), 202)
    })
  }
}
