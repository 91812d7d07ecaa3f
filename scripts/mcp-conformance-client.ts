// The client for the official MCP conformance suite: see CONTRIBUTING.md. It plays the user and the model of one chat
// in the built library, so everything that the suite's servers see comes from Prentice itself.
import { openStage } from '../bench/support/stage.ts'
import { call, select, toolNames } from '../src/testing/model-server.ts'

const SERVER = 'suite'
/** The address that the suite expects of a client ID metadata document. */
const CLIENT_METADATA_URL = 'https://conformance-test.local/client-metadata.json'

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? ''
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}') as Record<string, string> & {
  toolCalls?: { name: string; arguments: object }[]
}
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  clientMetadataUrl: CLIENT_METADATA_URL,
  grant: given.idp_id_token ? 'id_token' : scenario.includes('client-credentials') ? 'client_credentials' : undefined,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  idpTokenUrl: given.idp_token_endpoint,
  idpClientId: given.idp_client_id,
  idToken: given.idp_id_token,
}

await using stage = await openStage()
const { api, model } = stage
const config = JSON.stringify({ mcpServers: { [SERVER]: { url: process.argv.at(-1), oauth } } })
const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
await api.agents.apply({
  id: proposalId,
  hash: (await api.agents.proposal({ id: proposalId })).hash,
  confirmHighRisk: true,
})
const { id: chatId } = await api.chats.create({})

const seen = new Set<string>()
stage.on('chats.turn', ({ turn: { question, form } }) => {
  const id = (question ?? form)?.id
  if (!id || seen.has(id)) return
  seen.add(id)
  // The suite's sign-in page sends a browser straight back.
  if (question?.link) void fetch(question.link.url)
  if (!form) return
  const filled = form.fields.filter(({ required, kind }) => required && kind === 'boolean')
  const values = Object.fromEntries(filled.map(({ name }) => [name, true]))
  void api.chats.answerForm({ chatId, formId: id, answer: { action: 'accept', values } })
})

const called: string[] = []
/** A server that has moved to another issuer asks for a second sign-in. */
const isDue = (tool: string): boolean =>
  called.filter((name) => name === tool).length < (tool.endsWith('sign_in') ? 2 : 1)
const wanted = given.toolCalls?.map((one) => call(`${SERVER}__${one.name}`, one.arguments))
/** Calls each of the server's tools once, or else makes the calls that the scenario names. */
function nextCall(request: unknown): ReturnType<typeof call> | string {
  const name = toolNames(request).find((tool) => tool.startsWith(`${SERVER}__`) && isDue(tool))
  if (!name || wanted) return wanted?.shift() ?? 'Done.'
  called.push(name)
  return call(name, name.endsWith('add_numbers') ? { a: 2, b: 3 } : {})
}
model.queue(select(SERVER), ...Array.from({ length: 30 }, () => nextCall))

const { messages } = await api.chats.run({ chatId, text: 'Try every tool.', allow: ['mcp'], attended: true })
for (const message of messages) if (message.role === 'tool') console.log(`${message.toolName}: ${message.content}`)
