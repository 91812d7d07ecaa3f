import type { skillProblems as english } from '../en/skill-problems.ts'
import type { Translation } from '../translation.ts'

export const skillProblems: Translation<typeof english> = {
  found: {
    asksForServer: {
      what: '它需要一个 MCP 服务器：“{{words}}”。',
      remedy: '请在“设置”的“工具”中添加该服务器。',
    },
    badServers: {
      what: '所有 MCP 服务器均不可用。{{cause}}',
      remedy: '请在“智能体”页面修正 tools/mcp.json，或回滚导致问题的那项改动。',
    },
    badYaml: {
      what: 'frontmatter 不是有效的 YAML：{{cause}}。',
      remedy: '请给该值加上双引号，或在“|”之后另起一行书写。',
    },
    brokenLink: {
      what: '此链接指向的位置不存在。',
      remedy: '请修复或删除该链接。',
    },
    duplicateName: {
      what: '同一文件夹中已有名为 {{declared}} 的技能，因此本技能改用 {{name}}。',
      remedy: '请为它另取一个名称。',
    },
    empty: {
      what: '该技能既没有描述，也没有说明。',
      remedy: '请添加 description，并在 frontmatter 下方写出说明。',
    },
    fileCase: {
      what: '文件名为 {{name}}，其他智能体可能找不到它。',
      remedy: '请重命名为 SKILL.md。',
    },
    frontmatterTooLarge: {
      what: 'frontmatter 超过 65,536 个字符。',
      remedy: '请把长文本移到正文中。',
    },
    missingFolder: {
      what: '此技能文件夹不存在。',
      remedy: '请创建它，或将其从 agent.json 的 skills.folders 中移除。',
    },
    missingPlugin: {
      what: '它用到了插件里的文件，但在这里不属于任何插件。',
      remedy: '请安装整个插件。',
    },
    missingServer: {
      what: '它用到了 MCP 服务器 {{server}} 的工具，而智能体没有这个服务器。',
      remedy: '请在“设置”的“工具”中添加该服务器。',
    },
    missingProgram: {
      what: '它需要程序 {{program}}，但在 PATH 中找不到。',
      remedy: '请安装 {{program}}。',
    },
    nameFormat: {
      what: '名称“{{name}}”不符合命名规则。',
      remedy: '请只使用小写字母、数字，以及位于中间的单个连字符。',
    },
    nameMismatch: {
      what: '名称“{{name}}”与文件夹名“{{folder}}”不一致。',
      remedy: '请修改其中之一，使两者相同。',
    },
    nameTooLong: {
      what: '名称超过 {{limit}} 个字符。',
      remedy: '请缩短名称。',
    },
    noDescription: {
      what: '缺少描述，暂以正文开头代替。',
      remedy: '请添加 description，说明技能的用途和适用场景。',
    },
    noFrontmatter: {
      what: '文件没有 frontmatter。',
      remedy: '请在文件开头依次写一行“---”、name、description，再写一行“---”。',
    },
    noName: {
      what: '缺少名称，暂用文件夹名。',
      remedy: '请添加“name: {{folder}}”。',
    },
    notBoolean: {
      what: '{{key}} 的值不是 true 或 false，已忽略。',
      remedy: '请写 true 或 false。',
    },
    notText: {
      what: '{{key}} 是列表或映射，已按原文读取。',
      remedy: '请给该值加上双引号。',
    },
    notUtf8: {
      what: '文件不是文本，或编码已损坏。',
      remedy: '请用 UTF-8 编码保存。',
    },
    shadowed: {
      what: '{{folder}} 中的同名技能优先。',
      remedy: '如需同时使用，请重命名其中之一。',
    },
    tooDeep: {
      what: '不会在超过 {{limit}} 层的文件夹中查找技能。',
      remedy: '请把技能移到上层，或直接添加此文件夹。',
    },
    tooLarge: {
      what: '文件超过 2 MB。',
      remedy: '请把参考资料移到同目录的其他文件中。',
    },
    tooLong: {
      what: '{{key}} 超过 {{limit}} 个字符。',
      remedy: '请缩短，并把细节移到正文中。',
    },
    tooManyFolders: {
      what: '查找技能时已达到 {{limit}} 个文件夹的上限。',
      remedy: '请改为添加直接存放技能的文件夹。',
    },
    unclosedFrontmatter: {
      what: 'frontmatter 没有结束标记。',
      remedy: '请在最后一个键之后加一行“---”。',
    },
    uncommitted: {
      what: '它的文件与智能体最近批准的版本不同。',
      remedy: '请在“智能体”页面应用或取消待审阅的改动，或运行“prentice{{forAgent}} agent pending”查看。',
    },
    unknownTool: {
      what: 'Prentice 没有名为 {{tool}} 的工具。',
      remedy: '请确认没有它也能照说明完成，或通过 index.ts、MCP 服务器提供此工具。',
    },
    unmetKey: {
      what: '“{{key}}”是其他智能体的功能，在这里不起作用。',
      remedy: '请确认没有它时说明仍然可用。',
    },
    unreadable: {
      what: '无法读取：{{cause}}。',
      remedy: '请确认它是普通文件或文件夹，且你有读取权限。',
    },
    untrusted: {
      what: '它的代码尚未获得信任，因此不会加载其自带工具。',
      remedy: '请先阅读代码，再在“技能”页面或用“prentice{{forAgent}} skills trust {{name}}”信任它。',
    },
  },
  refreshed: '技能已刷新：{{count, number}} 个',
  errors: {
    notFound: '没有名为“{{name}}”的技能。可用 /skills 或“prentice{{forAgent}} skills list”查看列表。',
    notFoundNear: '没有名为“{{name}}”的技能。最接近的有：{{near}}。',
    notSelectable: '没有名为“{{name}}”的技能。请用 select_skill 列出的名称重试，或用 find_skills 搜索。',
    notSelectableNear: '没有名为“{{name}}”的技能。请用准确的名称调用 select_skill。最接近的有：{{near}}。',
    disabled: '技能 {{name}} 已停用。所有者可在“技能”页面或用“prentice{{forAgent}} skills enable {{name}}”启用它。',
    disabledInFile: '技能 {{name}} 被 {{file}} 中的“status: disabled”停用。删除该行即可启用。',
    broken: '技能 {{name}} 已损坏。运行“prentice{{forAgent}} skills check {{name}}”可查看如何修复 {{file}}。',
    shadowed: '技能 {{name}} 被 {{folder}} 中的同名技能覆盖。',
    unavailable: '技能 {{name}} 与智能体最近批准的版本不同。所有者需要先应用或取消这项待审阅的改动。',
    userOnly: '技能 {{name}} 只能由用户输入 /{{name}} 启动。',
    modelOnly: '技能 {{name}} 设置了“user-invocable: false”，只能由模型启动。',
    notLoaded: '请先调用“await app.skills.loadAll()”。',
    noSkillsIn: '{{folder}} 及其子文件夹中没有 SKILL.md。',
  },
  why: {
    described: '模型在每次请求中都能看到此技能的描述，但没有选用。请在描述中写明适用场景。',
    hinted: '此技能在该请求中排第 {{rank}}，会被推荐给模型。置顶后可始终显示其完整描述。',
    ranked: '此技能在该请求中仅排第 {{rank}}，不会被推荐。请将其置顶，或把请求中的用词写进描述。',
    unmatched: '用该请求搜索不到此技能。请将其置顶，或把请求中的用词写进描述。',
  },
  intents: {
    enabledOn: '启用技能 {{name}}',
    enabledOff: '停用技能 {{name}}',
    pinnedOn: '置顶技能 {{name}}',
    pinnedOff: '取消置顶技能 {{name}}',
    preloadedOn: '预加载技能 {{name}}',
    preloadedOff: '不再预加载技能 {{name}}',
    modelInvocableOn: '允许模型启动技能 {{name}}',
    modelInvocableOff: '仅允许用户启动技能 {{name}}',
  },
  cli: {
    status: {
      ready: '可用',
      disabled: '已停用',
      shadowed: '被覆盖',
      unavailable: '不可用',
      broken: '已损坏',
    },
    scope: {
      agent: '智能体',
      project: '项目',
      user: '用户',
      extra: '额外',
      builtin: '内置',
      mcp: 'MCP',
    },
    severity: {
      error: '错误',
      warning: '警告',
    },
    indexing: '正在为 {{folder}} 中的技能建立索引，共 {{total}} 个…',
    lacking: '{{lacking}} 个缺少工具、MCP 服务器或功能；{{programs}} 个需要尚未安装的程序。',
    checked: '已检查 {{total}} 个技能，其中 {{faulty}} 个有问题。',
    seeCheck: '{{faulty}} 个技能有问题，可用“prentice{{forAgent}} skills check”查看。',
    confirm: '将这项改动应用到 agent.json？[y/N]',
    notConfirmed: '未做任何改动。加上 --yes 即可确认。',
    nowIs: '{{name}}：{{status}}。',
  },
}
