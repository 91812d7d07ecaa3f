export const search = {
  title: 'Web search',
  service: 'Search service',
  hint: 'It receives what agents search for, in every chat.',
  unchosen: 'Ask at the first search',
  services: {
    'tavily-free': { name: 'Tavily, without a key', hint: 'No account. For light use, under Tavily’s terms.' },
    tavily: { name: 'Tavily', hint: 'With your key from app.tavily.com' },
    brave: { name: 'Brave Search', hint: 'With your key from brave.com/search/api' },
    bocha: { name: 'Bocha', hint: 'Works in China. With your key from open.bochaai.com' },
    zhipu: { name: 'Zhipu', hint: 'Works in China. With your key from open.bigmodel.cn' },
    searxng: { name: 'SearXNG', hint: 'A server of your own' },
  },
  fields: {
    key: { label: 'API key', hint: 'It goes to the key store. The model never sees it.' },
    address: { label: 'Address', hint: 'Such as http://localhost:8888' },
  },
  ask: {
    title: 'Choose a service for web search',
    message: 'It will receive “{{query}}” and later searches. You can change it in Settings.',
    setUp: 'Set up {{service}}',
  },
  chosen: 'Web search uses {{service}}.',
  noneChosen: 'The next search will ask which service to use.',
  errors: {
    needs: {
      key: '{{service}} needs your API key.',
      address: '{{service}} needs its whole address, starting with http:// or https://',
    },
    unknown: 'There is no search service named {{name}}. Choose one of: {{names}}',
    unreachable: 'The search service at {{host}} did not answer: {{cause}}',
    refused:
      'The search service at {{host}} refused. Check its key and balance, or choose another in Settings. It said: {{cause}}',
    limited:
      'The search service at {{host}} has reached its limit. Wait, or choose another in Settings. It said: {{cause}}',
    noJson: 'SearXNG at {{host}} refused. Add json to search.formats in its settings.yml.',
    failed: 'The search service at {{host}} failed. It said: {{cause}}',
  },
}
