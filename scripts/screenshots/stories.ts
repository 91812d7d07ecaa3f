import type { FileChange } from '../../src/shared/contract/agents.ts'

interface Lesson {
  /** Of the chat in which it was taught. */
  title: string
  intent: string
  changes: FileChange[]
}

export interface Story {
  locale: 'en-US' | 'zh-CN'
  theme: 'light' | 'dark'
  /** Oldest first. */
  lessons: Lesson[]
  /** Today's chat: a sum, and then a wish. */
  chat: Record<'title' | 'question' | 'expression' | 'answer' | 'wish' | 'intent' | 'impact' | 'proposed', string> & {
    change: Extract<FileChange, { old_text: string }>
  }
}

const memory = (topic: string, fact: string): FileChange => ({ path: `memory/${topic}.md`, content: `- ${fact}\n` })
const rule = (after: string, text: string): FileChange => ({
  path: 'principles.md',
  old_text: after,
  new_text: `${after}\n- ${text}`,
})
const skill = (name: string, description: string, body: string): FileChange => ({
  path: `skills/${name}/SKILL.md`,
  content: `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`,
})

const WEEKLY_REPORT = `# Weekly report

1. Read this week's notes and the last report.
2. Write three sections: Done, Next and Risks.
3. Give each risk an owner and a date.
4. Keep it under 200 words.`

export const ENGLISH: Story & { shownLesson: string } = {
  locale: 'en-US',
  theme: 'light',
  shownLesson: 'Learn to write the weekly report',
  lessons: [
    {
      title: 'Setting up the budget sheet',
      intent: 'Remember that budgets are in euros',
      changes: [memory('money', 'Budgets are in euros, before VAT.')],
    },
    {
      title: 'Notes from the planning meeting',
      intent: 'Learn to turn a transcript into minutes',
      changes: [
        skill('meeting-minutes', 'Turn a transcript into decisions and actions.', 'List decisions, then actions.'),
      ],
    },
    {
      title: 'Comparing heat pumps',
      intent: 'Name the source of every figure',
      changes: [rule('calling it done.', 'Name the source of every figure.')],
    },
    {
      title: 'March receipts',
      intent: 'Learn to prepare an expense claim',
      changes: [skill('expense-claim', 'Sort receipts into an expense claim.', 'Make one row for each receipt.')],
    },
    {
      title: 'Trains to Lyon',
      intent: 'Remember the preference for trains',
      changes: [memory('travel', 'Prefers the train for trips under six hours.')],
    },
    {
      title: 'Weekly report',
      intent: 'Learn to write the weekly report',
      changes: [
        skill('weekly-report', 'Write the weekly status report from notes.', WEEKLY_REPORT),
        {
          path: 'checks/weekly-report.yaml',
          content: 'prompt: Draft my status update\nexpect:\n  selects_skill: weekly-report\n',
        },
      ],
    },
    {
      title: 'Reply to the landlord',
      intent: 'Show a draft before sending anything',
      changes: [rule('every figure.', 'Show a draft before sending anything.')],
    },
  ],
  chat: {
    title: 'Cost of the workshop',
    question: 'The workshop is €185 a head for 24 people, with 12% off. What is the total?',
    expression: '185 * 24 * (1 - 0.12)',
    answer: 'The total is **€3,907.20** before VAT. The discount saves you €532.80.',
    wish: 'From now on, show the working in a table when you give me a figure.',
    intent: 'Show the working behind a figure in a table',
    impact: 'Answers with a sum will list each step.',
    change: {
      path: 'persona.md',
      old_text: 'Use Markdown where it helps.',
      new_text: 'Under a figure, show the working in a table.',
    },
    proposed: 'I have proposed that. It takes effect once you apply it.',
  },
}

export const TRIAL = {
  request: 'What do 3 nights at €140 cost, with €60 for the train?',
  before: { content: 'The trip costs **€480**.', usage: { prompt_tokens: 702, completion_tokens: 9 } },
  after: {
    content:
      'The trip costs **€480**.\n\n| Item | Working | Cost |\n|---|---|--:|\n| Hotel | 3 × €140 | €420 |\n| Train | | €60 |',
    usage: { prompt_tokens: 707, completion_tokens: 44 },
  },
}

export const CHINESE: Story = {
  locale: 'zh-CN',
  theme: 'dark',
  lessons: [
    { title: '整理预算表', intent: '记住预算按含税价计算', changes: [memory('预算', '预算按含税价计算。')] },
    { title: '比较几款热泵', intent: '数字要注明来源', changes: [rule('再说完成。', '每个数字都注明来源。')] },
    { title: '去杭州的车次', intent: '记住出差优先坐高铁', changes: [memory('出差', '出差优先坐高铁。')] },
    {
      title: '本周周报',
      intent: '学会写周报',
      changes: [skill('weekly-report', '根据笔记写周报。', '分为已完成、下一步和风险三部分。')],
    },
  ],
  chat: {
    title: '培训的费用',
    question: '培训每人 1,280 元，共 24 人，打八八折，一共多少钱？',
    expression: '1280 * 24 * 0.88',
    answer: '一共 **27,033.60 元**，比原价少 3,686.40 元。',
    wish: '以后给我数字的时候，用表格列出计算过程。',
    intent: '给出数字时用表格列出计算过程',
    impact: '涉及计算的回答会列出每一步。',
    change: { path: 'persona.md', old_text: '必要时使用 Markdown。', new_text: '给出数字时用表格列出计算过程。' },
    proposed: '我已提出这项改动，你应用之后就会生效。',
  },
}
