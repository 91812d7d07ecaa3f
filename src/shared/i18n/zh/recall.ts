import type { recall as english } from '../en/recall.ts'
import type { Translation } from '../translation.ts'

export const recall: Translation<typeof english> = {
  private: {
    make: '设为私密',
    undo: '取消私密',
    badge: '私密',
    hint: '智能体无法从其他对话中找到这个对话。',
    on: '对话已设为私密：智能体无法从其他对话中找到它。',
    off: '智能体又可以从其他对话中找到这个对话了。',
  },
  search: {
    order: '结果排序',
    newest: '最新',
    best: '最相关',
    nearest: '没有消息包含全部这些词。以下对话最接近。',
    otherBranch: '其他分支',
  },
  hit: {
    label: '找到的内容',
    onOtherBranch: '在这个对话的另一个分支上',
    inAttachment: '在 {{name}} 中',
    furtherOn: '在这条消息的后面部分',
    inCall: '在工具调用中',
    switch: '转到该分支',
    open: '打开',
  },
  link: '打开这条消息',
  memory: {
    search: '搜索记忆',
    count_other: '{{count, number}} 条记忆',
    matching: '{{total, number}} 条中的 {{matching, number}} 条',
    groups: { pinned: '已置顶', others: '从新到旧' },
    empty: '还没有记住任何事',
    emptyHint: '在对话中说“记住……”。你批准的每条记忆都会列在这里。',
    fact: '记忆',
    edit: '编辑记忆',
    forget: '忘记',
    pinTitle: '置顶',
    pinHint: '记忆多到放不下时，智能体会一直带着置顶的和最新的记忆，其余的在消息用得上时再取来。',
    learned: '记于 {{time, datetime(dateStyle: long)}}',
    file: '保存在',
    gone: '这条记忆已被修改或删除。请重新查看列表。',
    notOne_other: '有 {{count, number}} 条记忆匹配。请给出只有那一条才包含的词。',
    changed: '已完成，版本为 {{commit}}。',
    intents: {
      pin: '置顶“{{fact}}”',
      unpin: '取消置顶“{{fact}}”',
      edit: '把一条记忆改为“{{fact}}”',
      forget: '忘记“{{fact}}”',
    },
  },
}
