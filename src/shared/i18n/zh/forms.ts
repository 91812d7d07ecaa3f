import type { forms as english } from '../en/forms.ts'
import type { Translation } from '../translation.ts'

export const forms: Translation<typeof english> = {
  label: '提问',
  title: '智能体有一个问题',
  titleSeveral: '智能体有几个问题',
  other: '或写下你自己的回答',
  optional: '选填',
  send: '发送回答',
  skip: '跳过',
  yes: '是',
  no: '否',
  cli: {
    one: '序号',
    oneOrOther: '序号，或你自己的回答',
    several: '序号（如 1,3）',
    severalOrOther: '序号（如 1,3），或你自己的回答',
    text: '回答',
    number: '数字',
    boolean: 'y 或 n',
    keeps: '{{hint}}（回车保留 {{value}}）：',
    skips: '{{hint}}（回车跳过）：',
    confirm: '继续吗？[y/N]',
  },
  problems: {
    required: '“{{label}}”需要回答。',
    boolean: '“{{label}}”只能回答是或否。',
    choice: '“{{label}}”只能从选项中选择。',
    text: '“{{label}}”需要填写文字。',
    number: '“{{label}}”需要填写数字。',
    integer: '“{{label}}”需要填写整数。',
    email: '“{{label}}”需要填写邮箱地址。',
    uri: '“{{label}}”需要填写网址，如 https://example.com。',
    date: '“{{label}}”需要填写日期，如 2027-03-31。',
    'date-time': '“{{label}}”需要填写日期和时间，如 2027-03-31T09:00:00Z。',
    min: {
      choice: '“{{label}}”至少要选 {{min}} 项。',
      number: '“{{label}}”不能小于 {{min}}。',
      text: '“{{label}}”至少需要 {{min}} 个字符。',
    },
    max: {
      choice: '“{{label}}”最多选 {{max}} 项。',
      number: '“{{label}}”不能大于 {{max}}。',
      text: '“{{label}}”最多 {{max}} 个字符。',
    },
  },
}
