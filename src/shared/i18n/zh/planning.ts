import type { planning as english } from '../en/planning.ts'
import type { Translation } from '../translation.ts'

export const planning: Translation<typeof english> = {
  todos: {
    label: '待办清单',
    command: '显示待办清单',
    none: '这个对话没有待办清单。',
    progress: '已完成 {{done}}/{{total}}',
    hide: '隐藏，直到它有变化',
    states: { pending: '待办', in_progress: '进行中', completed: '已完成' },
  },
  steering: {
    waiting: '这一步之后发送',
    told: '智能体完成当前这一步后就会读到。',
  },
  subagent: {
    label: '子智能体',
    steps_other: '{{count, number}} 步',
    tokens: '{{tokens, number}} 个 token',
    unfinished: '未完成',
    open: '打开子智能体的对话',
    stop: '停止这个子智能体',
    askedBy: '来自子智能体“{{title}}”',
    task: '智能体交给它的任务',
    about: '这是子智能体的对话，任务由智能体下达。',
    asking: '这个子智能体正在主对话中等你回答。',
    back: '返回主对话',
    readOnly: '这是子智能体的对话，只有它的智能体能在这里发言。请在对话 {{id}} 中继续。',
    ended: '查看全文：prentice sessions export {{id}}',
  },
}
