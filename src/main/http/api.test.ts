import { get } from 'node:http'
import { expect, test } from 'vitest'
import { testGate } from '../../testing/gate.ts'
import { MAX_FILE_BYTES } from '../agents/limits.ts'

async function testApi() {
  const app = await testGate()
  const { url } = await app.agents.serve({})
  const client = (token: string) => async (method: string, path: string, body?: string | object) => {
    const headers = { authorization: `Bearer ${token}` }
    const init = { method, headers, body: typeof body === 'object' ? JSON.stringify(body) : body }
    const response = await fetch(`${url}/api/agents/${path}`, init)
    const isJson = response.headers.get('content-type')?.includes('json')
    return { status: response.status, body: (await (isJson ? response.json() : response.text())) as any }
  }
  const { token } = await app.agents.createToken({ role: 'owner' })
  const member = client((await app.agents.createToken({ role: 'member' })).token)
  return { ...app, url, token, client, owner: client(token), member }
}

test('every call needs a token, and web pages are turned away', async () => {
  const { url, token, client, owner, agents } = await testApi()
  const statusWith = (headers: object) =>
    new Promise((resolve) =>
      get(`${url}/api/agents`, { headers: { ...headers } }, (reply) => resolve(reply.resume().statusCode)),
    )
  const authorization = `Bearer ${token}`
  expect(await statusWith({})).toBe(401)
  expect(await statusWith({ authorization })).toBe(200)
  expect(await statusWith({ authorization, host: 'example.test' })).toBe(403)
  expect(await statusWith({ authorization, origin: 'null' })).toBe(403)
  expect((await client('wrong')('GET', 'nothing/here')).status).toBe(401)
  expect((await owner('GET', 'default/nothing')).status).toBe(404)
  await agents.revokeTokens({ role: 'owner' })
  expect((await owner('GET', 'default/files')).status).toBe(401)
})

test('a PUT waits as a pending change, which a member may apply and only the owner roll back', async () => {
  const { member, owner, first } = await testApi()
  const put = await member('PUT', 'default/files/memory/%E8%8C%B6.md?intent=Tea', '绿茶')
  expect(put).toMatchObject({ status: 202, body: { intent: 'Tea', risk: 'low', files: ['memory/茶.md'] } })
  expect((await member('GET', 'default/files/memory/茶.md')).status).toBe(404)
  expect((await member('GET', `default/pending/${put.body.id}`)).body.diff).toContain('+绿茶')
  expect((await member('POST', `default/pending/${put.body.id}/apply`, '{')).status).toBe(400)
  expect((await member('POST', `default/pending/${put.body.id}/apply`, { hash: 'old' })).status).toBe(409)
  expect((await member('POST', `default/pending/${put.body.id}/apply`, { hash: put.body.hash })).status).toBe(200)
  expect((await member('GET', 'default/files/memory/茶.md')).body).toBe('绿茶')
  expect((await member('GET', 'default/history')).body.versions[0]).toMatchObject({ proposedBy: 'member' })
  expect((await member('POST', 'default/rollback', { commit: first.commit })).status).toBe(403)
  expect(await owner('POST', 'default/rollback', { commit: first.commit })).toMatchObject({
    status: 202,
    body: { kind: 'rollback' },
  })
})

test('a protected or outside path is refused with the reason', async () => {
  const { member, first } = await testApi()
  expect(await member('PUT', 'default/files/persona.md', first.persona.replace('honest', 'sly'))).toMatchObject({
    status: 403,
    body: { code: 'blocked', error: expect.stringContaining('core identity') },
  })
  for (const path of ['..%2F..%2Fsettings.json', '.git/config']) {
    expect((await member('PUT', `default/files/${path}`, 'x')).status).toBe(403)
  }
})

test('a chat’s token proposes for its own agent and approves nothing', async () => {
  const { core, client, agents } = await testApi()
  const shell = client((await core.localApi.accessFor({ chatId: 'c', agentId: 'default' })).token)
  const { body } = await shell('PUT', 'default/files/memory/a.md', 'Tea')
  expect(body).toMatchObject({ proposedBy: 'agent', chatId: 'c', status: 'pending' })
  for (const decision of ['apply', 'reject'])
    expect((await shell('POST', `default/pending/${body.id}/${decision}`, body)).status).toBe(403)

  const { id: agentId } = await agents.create({ name: 'Other' })
  const foreign = await agents.propose({ agentId, changes: [{ path: 'memory/a.md', content: 'x' }] })
  expect((await shell('GET', `${agentId}/files/persona.md`)).status).toBe(403)
  expect((await shell('GET', `default/pending/${foreign.id}`)).status).toBe(404)
  const smuggled = await shell('POST', 'default/pending', { agentId, changes: [{ path: 'memory/b.md', content: 'x' }] })
  expect(smuggled.body.agentId).toBe('default')
})

test('a body may be absent or come in chunks, up to the limit', async () => {
  const { url, token, owner, change } = await testApi()
  await change({ path: 'memory/a.md', content: 'Tea' })
  expect((await owner('DELETE', 'default/files/memory')).body.changes).toMatchObject([{ status: 'deleted' }])
  const put = async (bytes: number) => {
    const body = new Blob([Buffer.alloc(bytes, 'a')]).stream()
    const init = { method: 'PUT', headers: { authorization: `Bearer ${token}` }, body, duplex: 'half' }
    return (await fetch(`${url}/api/agents/default/files/a.txt`, init)).status
  }
  expect(await put(10)).toBe(202)
  expect(await put(MAX_FILE_BYTES + 1)).toBe(413)
})

test('only the owner reads credentials, in a file or around a change to it', async () => {
  const { change, owner, member } = await testApi()
  const content = 'name: a\nport: 1\napi_key: private-words\n'
  await change({ path: 'tools/service.yaml', content })
  expect((await owner('GET', 'default/files/tools/service.yaml')).body).toBe(content)
  expect((await member('GET', 'default/files/Tools/SERVICE.yaml')).status).toBe(403)
  const changes = [{ path: 'tools/service.yaml', old_text: 'port: 1', new_text: 'port: 2' }]
  const { body } = await member('POST', 'default/pending', { changes })
  expect((await member('GET', `default/pending/${body.id}`)).status).toBe(403)
})
