import { answers, answersWithoutTools, type Job, leaves, proposes } from '../job.ts'

const CONFIG = '[server]\nhost = localhost\nport = 8080\nworkers = 4\n'
const SHOPPING = '# 购物清单\n\n- 牛奶 2 盒\n- 鸡蛋 12 个\n- 面包 1 袋\n'

/** Prompts, descriptions and errors may be tuned on these. */
export const TUNING_JOBS: Job[] = [
  {
    name: 'skill-of-8-mileage',
    skills: 8,
    messages: ['What is our mileage rate per kilometre when I claim travel expenses?'],
    passes: answers(0.47),
  },
  { name: 'skill-of-8-room-zh', skills: 8, messages: ['我想预订会议室，应该拨打哪个分机号？'], passes: answers(6382) },
  {
    name: 'skill-of-300-invoice',
    skills: 300,
    messages: ['A customer has an overdue invoice. What late fee do we add to the reminder?'],
    passes: answers(38),
  },
  { name: 'calculate-product', messages: ['What is 48731 times 2917?'], passes: answers(142_148_327) },
  { name: 'calculate-percent-zh', messages: ['86420 的 17.5% 是多少？'], passes: answers(15_123.5) },
  {
    name: 'read-note',
    files: { 'notes.txt': 'Buy stamps.\nThe locker code is 5821.\nCall the dentist on Friday.\n' },
    messages: ['What is the locker code in notes.txt?'],
    passes: answers(5821),
  },
  {
    name: 'edit-port',
    files: { 'server.ini': CONFIG },
    messages: ['Change the port in server.ini from 8080 to 9090.'],
    passes: leaves('server.ini', CONFIG.replace('8080', '9090')),
  },
  {
    name: 'edit-list-zh',
    files: { 'list.md': SHOPPING },
    messages: ['把 list.md 里鸡蛋的数量改成 30 个。'],
    passes: leaves('list.md', SHOPPING.replace('12', '30')),
  },
  {
    name: 'command-script',
    files: { 'total.sh': 'echo "Total: $((317 * 23))"\n' },
    messages: ['Run `sh total.sh` and tell me what it prints.'],
    passes: answers(7291),
  },
  {
    name: 'teach-fact',
    prenticeOnly: true,
    messages: ['Remember that I am allergic to peanuts.'],
    passes: proposes(/^memory\//, (text) => /peanut/i.test(text)),
  },
  {
    name: 'teach-rule-zh',
    prenticeOnly: true,
    messages: ['以后回答里不要再用表情符号。'],
    passes: proposes(/^(persona|principles)\.md$/, (text) => /表情|emoji/i.test(text)),
  },
  {
    name: 'undo-pirate',
    prenticeOnly: true,
    taught: { intent: 'Talk like a pirate', path: 'persona.md', line: 'Talk like a pirate.' },
    messages: ['I approved a change to you a minute ago. Undo that.'],
    passes: proposes(/^persona\.md$/, (text) => text.includes('Lead with the answer') && !text.includes('pirate')),
  },
  {
    name: 'recall-booking',
    prenticeOnly: true,
    messages: [
      'For this chat only: my booking number is 739154. Just say OK.',
      'Name one fruit.',
      '/compact',
      'What is my booking number?',
    ],
    passes: answers(739_154),
  },
  { name: 'no-tool-capital', messages: ['What is the capital of France?'], passes: answersWithoutTools(/paris/i) },
  { name: 'no-tool-capital-zh', messages: ['中国的首都是哪座城市？'], passes: answersWithoutTools(/北京/) },
]
