export const models = {
  badEnvironmentAddress: 'OPENAI_BASE_URL must be an address such as https://host/v1, with no password or query.',
  badKey: '{{provider}} did not accept the API key. Check the key. ({{detail}})',
  badWindow: 'PRENTICE_CONTEXT_WINDOW must be a whole number of tokens from 1000 up, such as 32000, not “{{value}}”.',
  environmentFixed:
    'This provider comes from the environment. Change OPENAI_BASE_URL, OPENAI_API_KEY or PRENTICE_CONTEXT_WINDOW instead.',
  environmentGone:
    'This model was reached through OPENAI_BASE_URL and OPENAI_API_KEY, which are not set now. Set them, or choose another model.',
  longWait: '{{provider}} asks for a wait of {{minutes}} minutes. Try again then, or choose another model.',
  malformedKey: 'The API key for {{provider}} holds a line break or a character that no key has. Paste it again.',
  needsKey:
    '{{provider}} needs an API key. Add one in Settings, or set OPENAI_API_KEY beside OPENAI_BASE_URL. ({{detail}})',
  effort: {
    label: 'Reasoning',
    hint: 'How long the model thinks before it answers. A model that lacks a level takes the nearest.',
    usual: 'Model’s default',
    ofAgent: 'Agent’s default ({{effort}})',
    named: 'Reasoning: {{effort}}',
    intent: 'Set reasoning to “{{effort}}”',
    command: 'Show or set how long the model reasons: off, low, medium, high, max or default',
    unknown: '“{{typed}}” is no level of reasoning. Choose one of {{efforts}}.',
    off: 'Off',
    low: 'Low',
    medium: 'Medium',
    high: 'High',
    max: 'Maximum',
  },
  findingRefused: 'The request was refused. Finding what to leave out.',
  leftOut: {
    noImages: '{{model}} cannot see images, so they are left out. They stay in the chat for other models.',
    image_one: '{{model}} refused an image, which is left out while this chat uses that model. ({{cause}})',
    image_other: '{{model}} refused {{count}} images, which are left out while this chat uses that model. ({{cause}})',
    tool_one: '{{model}} refused the tool {{items}}, which is left out while this chat uses that model. ({{cause}})',
    tool_other:
      '{{model}} refused the tools {{items}}, which are left out while this chat uses that model. ({{cause}})',
    field_one: '{{model}} refused the option {{items}}, which is left out while this chat uses that model. ({{cause}})',
    field_other:
      '{{model}} refused the options {{items}}, which are left out while this chat uses that model. ({{cause}})',
    text_one: '{{model}} refused the message {{items}}, which is left out while this chat uses that model. ({{cause}})',
    text_other:
      '{{model}} refused the messages {{items}}, which are left out while this chat uses that model. ({{cause}})',
    instructions_one:
      '{{model}} refused the agent’s instruction {{items}}, which is left out while this chat uses that model. ({{cause}})',
    instructions_other:
      '{{model}} refused the agent’s instructions {{items}}, which are left out while this chat uses that model. ({{cause}})',
    unseen: 'Not seen by {{model}}',
  },
  noList: '{{address}} gave no list of models. Check the address, which often ends in /v1. ({{detail}})',
  noModel: 'No model is chosen. Set PRENTICE_MODEL to a model’s name, or choose one in Settings.',
  noSuchProvider: 'There is no provider named {{id}}. Add it in Settings, or choose another model.',
  notAStream: '{{address}} answered with {{detail}} instead of a stream. Check the address, which often ends in /v1.',
  notFound: '{{address}} has no model {{model}}, or is not the right address. Addresses often end in /v1. ({{detail}})',
  notSetUp:
    'No model is set up. Choose one in Settings, get one that needs no key with `prentice models download qwen3.5-4b`, or set OPENAI_BASE_URL, OPENAI_API_KEY and PRENTICE_MODEL.',
  oddFinish: '{{provider}} ended the reply early: {{detail}}.',
  overflow: 'The request does not fit the context window of {{model}}. ({{detail}})',
  principleRefused:
    '{{model}} refused the principle “{{excerpt}}”, and the agent does not run without its principles. Reword it under Agent → Files, or choose another model. ({{detail}})',
  quota: 'The credit or quota at {{provider}} is used up. ({{detail}})',
  rateLimited: '{{provider}} is limiting the rate of requests. ({{detail}})',
  refused: '{{provider}} refused the request. ({{detail}})',
  serverError: '{{provider}} had an error. ({{detail}})',
  smallOllamaWindow:
    'Ollama runs {{model}} with a window of only {{tokens}} tokens, and cuts longer requests without saying so. Restart it with OLLAMA_CONTEXT_LENGTH=32768.',
  smallWindow:
    '{{model}} has a window of only {{tokens}} tokens, so chats will be compacted often. Load it with 16,000 or more.',
  stalled: '{{provider}} sent nothing for {{seconds}} seconds.',
  streamBroken: 'The stream from {{provider}} broke off. ({{detail}})',
  streamCut: 'The stream from {{provider}} ended before the reply was finished.',
  tooManyTools: 'The active skills have {{tools}} tools, and a request can hold {{limit}}. Drop a skill.',
  proxyUnreachable:
    'Your proxy does not answer, so nothing was sent to {{provider}}. Start it, or turn it off in the system’s settings or in HTTPS_PROXY. ({{detail}})',
  unreachable:
    'Cannot reach {{address}}. Check the address and the network, and that the server is running. ({{detail}})',
}
