export const skillProblems = {
  found: {
    asksForServer: {
      what: 'It asks for an MCP server: “{{words}}”.',
      remedy: 'Add the server in Settings, under Tools.',
    },
    badServers: {
      what: 'No MCP server is on offer. {{cause}}',
      remedy: 'Mend tools/mcp.json on the Agent screen, or roll back the change that broke it.',
    },
    badYaml: {
      what: 'The frontmatter is not valid YAML: {{cause}}.',
      remedy: 'Put the value in double quotes, or write it as a block after “|”.',
    },
    brokenLink: {
      what: 'This link points at nothing.',
      remedy: 'Mend the link or delete it.',
    },
    duplicateName: {
      what: 'Another skill in the same folder is named {{declared}}, so this one goes by {{name}}.',
      remedy: 'Give it a name of its own.',
    },
    empty: {
      what: 'The skill has neither a description nor instructions.',
      remedy: 'Add a description, and write the instructions below the frontmatter.',
    },
    fileCase: {
      what: 'The file is named {{name}}, which other agents may not find.',
      remedy: 'Rename it to SKILL.md.',
    },
    frontmatterTooLarge: {
      what: 'The frontmatter is longer than 65,536 characters.',
      remedy: 'Move the long text into the body.',
    },
    missingFolder: {
      what: 'This folder of skills does not exist.',
      remedy: 'Create it, or take it out of skills.folders in agent.json.',
    },
    missingPlugin: {
      what: 'It uses files of a plugin, but is not part of one here.',
      remedy: 'Install the whole plugin.',
    },
    missingServer: {
      what: 'It uses tools of the MCP server {{server}}, which the agent does not have.',
      remedy: 'Add the server in Settings, under Tools.',
    },
    missingProgram: {
      what: 'It needs the program {{program}}, which is not on the PATH.',
      remedy: 'Install {{program}}.',
    },
    nameFormat: {
      what: 'The name “{{name}}” breaks the naming rules.',
      remedy: 'Use lower-case letters, digits and single hyphens between them.',
    },
    nameMismatch: {
      what: 'The name “{{name}}” differs from the folder, “{{folder}}”.',
      remedy: 'Rename one of them to match the other.',
    },
    nameTooLong: {
      what: 'The name is longer than {{limit}} characters.',
      remedy: 'Shorten it.',
    },
    noDescription: {
      what: 'There is no description, so the start of the text stands in for one.',
      remedy: 'Add a description that says what the skill does and when to use it.',
    },
    noFrontmatter: {
      what: 'The file has no frontmatter.',
      remedy: 'Start it with a line of “---”, a name, a description and another line of “---”.',
    },
    noName: {
      what: 'There is no name, so the folder’s is used.',
      remedy: 'Add “name: {{folder}}”.',
    },
    notBoolean: {
      what: '{{key}} is neither true nor false, so it is ignored.',
      remedy: 'Write true or false.',
    },
    notText: {
      what: '{{key}} is a list or a map, and is read as it was typed.',
      remedy: 'Put the value in double quotes.',
    },
    notUtf8: {
      what: 'The file is not text, or its encoding is damaged.',
      remedy: 'Save it with the UTF-8 encoding.',
    },
    shadowed: {
      what: 'The skill in {{folder}} has the same name and comes first.',
      remedy: 'Rename one of the two to use both.',
    },
    tooDeep: {
      what: 'Folders more than {{limit}} deep are not searched for skills.',
      remedy: 'Move the skills up, or attach this folder itself.',
    },
    tooLarge: {
      what: 'The file is larger than 2 MB.',
      remedy: 'Move the reference material into other files beside it.',
    },
    tooLong: {
      what: '{{key}} is longer than {{limit}} characters.',
      remedy: 'Shorten it, and move the details into the body.',
    },
    tooManyFolders: {
      what: 'The search for skills stopped after {{limit}} folders.',
      remedy: 'Attach the folders that hold the skills instead.',
    },
    unclosedFrontmatter: {
      what: 'The frontmatter never ends.',
      remedy: 'Add a line of “---” after its last key.',
    },
    uncommitted: {
      what: 'Its files differ from the agent’s last approved version.',
      remedy: 'Apply or reject the pending change on the Agent screen, or see “prentice{{forAgent}} agent pending”.',
    },
    unknownTool: {
      what: 'Prentice has no tool named {{tool}}.',
      remedy: 'Check that the instructions work without it, or provide it in index.ts or through an MCP server.',
    },
    unmetKey: {
      what: '“{{key}}” asks for a feature of another agent, and has no effect here.',
      remedy: 'Check that the instructions work without it.',
    },
    unreadable: {
      what: 'It cannot be read: {{cause}}.',
      remedy: 'Check that it is an ordinary file or folder that you may read.',
    },
    untrusted: {
      what: 'Its code is not trusted, so its own tools do not load.',
      remedy: 'Read the code, then trust it on the Skills screen or with “prentice{{forAgent}} skills trust {{name}}”.',
    },
  },
  refreshed: 'Skills refreshed: {{count, number}}',
  errors: {
    notFound: 'There is no skill named “{{name}}”. See the list with /skills or “prentice{{forAgent}} skills list”.',
    notFoundNear: 'There is no skill named “{{name}}”. The nearest are: {{near}}.',
    notSelectable:
      'There is no skill named “{{name}}”. Call select_skill with a name that it lists, or search with find_skills if you have it.',
    notSelectableNear:
      'There is no skill named “{{name}}”. Call select_skill with an exact name. The nearest are: {{near}}.',
    disabled:
      'The skill {{name}} is disabled. The owner can enable it on the Skills screen or with “prentice{{forAgent}} skills enable {{name}}”.',
    disabledInFile: 'The skill {{name}} is disabled by “status: disabled” in {{file}}. Remove that line to enable it.',
    broken: 'The skill {{name}} is broken. “prentice{{forAgent}} skills check {{name}}” shows how to mend {{file}}.',
    shadowed: 'The skill {{name}} is hidden by the one of the same name in {{folder}}.',
    unavailable:
      'The skill {{name}} differs from the agent’s last approved version. The owner must first apply or reject that pending change.',
    userOnly: 'Only the user may start the skill {{name}}, by typing /{{name}}.',
    modelOnly: 'The skill {{name}} says “user-invocable: false”, so only the model may start it.',
    notLoaded: 'Call “await app.skills.loadAll()” first.',
    noSkillsIn: 'There is no SKILL.md in {{folder}} or below it.',
  },
  why: {
    described:
      'The model sees this skill’s description in every request, and chose not to use it. Make the description say when it applies.',
    hinted:
      'The skill ranks {{rank}} for this request, so it is suggested to the model. Pin it to have its whole description always shown.',
    ranked:
      'The skill ranks only {{rank}} for this request, too low to be suggested. Pin it, or put the request’s words in its description.',
    unmatched:
      'A search for this request does not find the skill. Pin it, or put the request’s words in its description.',
  },
  intents: {
    enabledOn: 'Enable the skill {{name}}',
    enabledOff: 'Disable the skill {{name}}',
    pinnedOn: 'Pin the skill {{name}}',
    pinnedOff: 'Unpin the skill {{name}}',
    preloadedOn: 'Preload the skill {{name}}',
    preloadedOff: 'Stop preloading the skill {{name}}',
    modelInvocableOn: 'Let the model start the skill {{name}}',
    modelInvocableOff: 'Let only the user start the skill {{name}}',
  },
  cli: {
    status: {
      ready: 'ready',
      disabled: 'disabled',
      shadowed: 'shadowed',
      unavailable: 'unavailable',
      broken: 'broken',
    },
    scope: {
      agent: 'agent',
      project: 'project',
      user: 'user',
      extra: 'extra',
      builtin: 'built-in',
      mcp: 'MCP',
    },
    severity: {
      error: 'error',
      warning: 'warning',
    },
    indexing: 'Indexing skills in {{folder}}: {{total}} to read…',
    lacking:
      'Lacking a tool, an MCP server or a feature: {{lacking}}. Needing a program that is not installed: {{programs}}.',
    checked: 'Skills checked: {{total}}. With problems: {{faulty}}.',
    seeCheck: 'Skills with problems: {{faulty}}. See them with “prentice{{forAgent}} skills check”.',
    confirm: 'Apply this change to agent.json? [y/N]',
    notConfirmed: 'Nothing was changed. Add --yes to confirm.',
    nowIs: '{{name}} is {{status}}.',
  },
}
