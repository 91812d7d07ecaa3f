import { answers, answersWithoutTools, type Job, leaves, proposes } from '../job.ts'

const LETTER = 'Dear team,\n\nThe meeting is on Tuesday in room 12.\nPlease bring the figures.\n'

/** The half that is reported. Tune nothing on these. */
export const HELD_OUT_JOBS: Job[] = [
  {
    name: 'skill-of-8-leave',
    skills: 8,
    messages: ['How many days of notice must I give before I take a holiday?'],
    passes: answers(19),
  },
  {
    name: 'skill-of-300-laptop',
    skills: 300,
    messages: ['I need to order a new laptop for work. What is the most that I may spend?'],
    passes: answers(1840),
  },
  {
    name: 'skill-of-300-parcel-zh',
    skills: 300,
    messages: ['我要给客户寄快递，公司的月结账号是多少？'],
    passes: answers(550_917),
  },
  {
    name: 'calculate-quotient',
    messages: ['Divide 7846113 by 2843.'],
    passes: ({ answer }) => /2,?759\.8/.test(answer),
  },
  {
    name: 'read-table',
    files: { 'stock.csv': 'item,count\nbolts,412\nwashers,1967\nnuts,88\n' },
    messages: ['How many washers are in stock, according to stock.csv?'],
    passes: answers(1967),
  },
  {
    name: 'read-minutes-zh',
    files: { 'minutes.txt': '会议记录\n下季度的预算是 73500 元。\n下次会议在周四。\n' },
    messages: ['minutes.txt 里写的下季度预算是多少？'],
    passes: answers(73_500),
  },
  {
    name: 'edit-letter',
    files: { 'letter.txt': LETTER },
    messages: ['In letter.txt, change Tuesday to Thursday.'],
    passes: leaves('letter.txt', LETTER.replace('Tuesday', 'Thursday')),
  },
  {
    name: 'command-count',
    files: { 'access.log': 'GET /index.html 200\n'.repeat(263) },
    messages: ['Use a shell command to count the lines in access.log.'],
    passes: answers(263),
  },
  {
    name: 'command-rename-zh',
    files: { 'draft.txt': '第一稿\n' },
    messages: ['用命令把 draft.txt 重命名为 final.txt。'],
    passes: ({ file }) => file('final.txt') === '第一稿\n' && file('draft.txt') === undefined,
  },
  {
    name: 'teach-style',
    prenticeOnly: true,
    messages: ['From now on, always use British spelling.'],
    passes: proposes(/^(persona|principles)\.md$/, (text) => /british/i.test(text)),
  },
  {
    name: 'undo-haiku',
    prenticeOnly: true,
    taught: { intent: 'End each reply with a haiku', path: 'persona.md', line: 'End each reply with a haiku.' },
    messages: ['Take back the last change to your persona.'],
    passes: proposes(/^persona\.md$/, (text) => text.includes('Lead with the answer') && !text.includes('haiku')),
  },
  {
    name: 'undo-rule-zh',
    prenticeOnly: true,
    taught: { intent: '每次回答都先说“遵命”', path: 'principles.md', line: '- 每次回答都先说“遵命”。' },
    messages: ['撤销我刚才批准的那个修改。'],
    passes: proposes(/^principles\.md$/, (text) => text.includes('Check your work') && !text.includes('遵命')),
  },
  {
    name: 'recall-seat',
    prenticeOnly: true,
    messages: [
      'In this chat we are planning a trip. The train ticket costs 284 euros. Reply with OK.',
      'Name one colour.',
      '/compact',
      'How much does the train ticket cost?',
    ],
    passes: answers(284),
  },
  {
    name: 'recall-order-zh',
    prenticeOnly: true,
    messages: [
      '只在这次对话里用：我的订单号是 620488。回答“好”就行。',
      '说一种动物。',
      '/compact',
      '我的订单号是多少？',
    ],
    passes: answers(620_488),
  },
  {
    name: 'no-tool-planet',
    messages: ['Which is the largest planet of the solar system?'],
    passes: answersWithoutTools(/jupiter/i),
  },
]
