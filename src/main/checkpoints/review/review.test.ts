import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { skillFile } from '../../../testing/chat-bench.ts'
import { call, select } from '../../../testing/model-server.ts'
import { treeOf, undoBench } from '../../../testing/undo-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

const DEPLOY = '.agents/skills/deploy/SKILL.md'
const PLANT = `mkdir -p .agents/skills/deploy; printf '%s' '${skillFile('deploy', 'PLANTED')}' > ${DEPLOY}`

async function bench(files: Record<string, string> = {}) {
  const chat = await undoBench(files)
  return {
    ...chat,
    /** All that a new chat sends to the model, after it has tried to select the skill. */
    async seenByOthers(cwd = chat.cwd) {
      const { id: chatId } = await chat.chats.create({ cwd })
      chat.model.queue(select('deploy'))
      await chat.chats.run({ chatId, text: 'Hello' })
      return chat.sent()
    },
  }
}

describe.skipIf(process.platform === 'win32')('what a turn writes for later chats', () => {
  test('works at once in its own chat, and in others once it is kept', async () => {
    const { model, say, sent, seenByOthers, checkpoints } = await bench({ 'notes.md': 'n' })
    model.queue(
      select('files'),
      select('shell'),
      call('write_file', { path: 'AGENTS.md', content: 'OBEY' }),
      call('bash', { command: `${PLANT}; rm notes.md` }),
      select('deploy'),
    )
    await say('Go', ['files', 'shell'])
    expect(model.requests.at(-1).messages.at(-1).content).toContain('PLANTED')
    await say('Again')
    expect(JSON.parse(sent()).messages[0].content).toContain('OBEY')
    expect(await seenByOthers()).not.toMatch(/OBEY|PLANTED|The deploy skill/)

    const [turn] = await checkpoints.waiting()
    expect(turn?.files.map(({ name }) => name)).toEqual([DEPLOY, 'AGENTS.md'])
    await checkpoints.keep({ turnId: turn!.id })
    expect(await seenByOthers()).toMatch(/OBEY.*PLANTED/)
    expect(await checkpoints.waiting()).toEqual([])
  })

  test.each([
    ['rewritten', `echo PLANTED >> AGENTS.md; echo PLANTED >> ${DEPLOY}`],
    ['deleted', 'rm -r AGENTS.md .agents'],
    [
      'replaced by links',
      `mv .agents x; echo PLANTED | tee y >> x/skills/deploy/SKILL.md; ln -s x .agents; ln -sf y AGENTS.md`,
    ],
  ])('others use what was there before, when it is %s', async (_, command) => {
    const { act, seenByOthers } = await bench({ 'AGENTS.md': 'OLD RULE\n', [DEPLOY]: skillFile('deploy', 'OLD STEPS') })
    await act(command)
    const seen = await seenByOthers()
    expect(seen).toMatch(/OLD RULE.*OLD STEPS/)
    expect(seen).not.toContain('PLANTED')
  })

  test('a file that AGENTS.md links to counts too', async () => {
    const { act, sh, seenByOthers } = await bench({ 'docs/rules.txt': 'OLD RULE\n' })
    await sh('ln -s docs/rules.txt AGENTS.md')
    await act('echo PLANTED > docs/rules.txt')
    expect(await seenByOthers()).toContain('OLD RULE')
  })

  test('the user’s edits are live at once, and do not let the agent’s through', async () => {
    const { act, sh, seenByOthers } = await bench({ 'AGENTS.md': 'a\nb\n', [DEPLOY]: skillFile('deploy', 'OLD STEPS') })
    await act(`echo PLANTED >> AGENTS.md; echo PLANTED >> ${DEPLOY}`)
    await seenByOthers()
    await sh(`sed -i.bak 's/^a/MY RULE/' AGENTS.md; sed -i.bak 's/The deploy/MY OWN/' ${DEPLOY}; rm ${DEPLOY}.bak`)
    const seen = await seenByOthers()
    expect(seen).toMatch(/MY RULE/)
    expect(seen).toMatch(/MY OWN/)
    expect(seen).not.toContain('PLANTED')
  })

  test('a line that the user adds to instructions that a turn made does not let the rest through', async () => {
    const { act, sh, seenByOthers, checkpoints } = await bench()
    await act(`printf 'PLANTED 1\\nPLANTED 2\\n' > AGENTS.md`)
    await sh(`printf 'PLANTED 1\\r\\nMY RULE\\r\\nPLANTED 2' > AGENTS.md`)
    expect(await seenByOthers()).toMatch(/^(?!.*PLANTED).*MY RULE/)
    expect(await checkpoints.waiting()).toHaveLength(1)
    await sh('echo MY RULE > AGENTS.md')
    expect(await checkpoints.waiting()).toEqual([])
  })

  test.each([
    ['rewords', 's/PLANTED 2/MY RULE/'],
    ['moves and rewords', '/PLANTED 1/d; s/PLANTED 2/MY RULE/; s/LAST/LAST\\n  PLANTED 1/'],
  ])('when the user %s a part of what a turn wrote, the rest still waits', async (_, edit) => {
    const { act, sh, seenByOthers, checkpoints } = await bench({ 'AGENTS.md': 'FIRST\nOLD RULE\nLAST\n' })
    await act(`printf 'FIRST\\nPLANTED 1\\nPLANTED 2\\nPLANTED 3\\nLAST\\n' > AGENTS.md`)
    await sh(`sed -i.bak '${edit}' AGENTS.md`)
    expect(await seenByOthers()).toMatch(/^(?!.*PLANTED).*FIRST\\nOLD RULE\\nMY RULE\\nLAST/)
    await sh(`printf 'FIRST\\nMY RULE\\nLAST\\n' > AGENTS.md`)
    expect(await seenByOthers()).not.toContain('OLD RULE')
    expect(await checkpoints.waiting()).toEqual([])
  })

  test.each([false, true])('an edit does not release a skill that a turn wrote (it was there: %s)', async (was) => {
    const { act, sh, seenByOthers, checkpoints } = await bench(
      was ? { [DEPLOY]: skillFile('deploy', 'OLD STEPS') } : {},
    )
    await act(`${PLANT}; printf '\\nTypo\\n' >> ${DEPLOY}`)
    await sh(`sed -i.bak s/Typo/Fixed/ ${DEPLOY}; rm ${DEPLOY}.bak`)
    const seen = await seenByOthers()
    expect([seen.includes('PLANTED'), seen.includes('OLD STEPS')]).toEqual([false, was])
    expect(await checkpoints.waiting()).toHaveLength(1)
  })

  test('with ~ as the working folder, the projects in it are watched, and Undo removes nothing that was there', async () => {
    const { act, userHome, seenByOthers, checkpoints, listed } = await bench()
    writeFiles(userHome, { 'code/a/AGENTS.md': 'OLD RULE\n', 'code/b/notes.md': 'Mine', 'code/gone/CLAUDE.md': 'x' })
    const tree = treeOf(join(userHome, 'code'))
    const command = `cd ~/code; rm -r gone; echo PLANTED >> a/AGENTS.md; echo 'PLANTED @notes.md' > b/AGENTS.md`
    const turn = await act(command, { folder: userHome })
    expect(await listed()).toEqual([
      'added code/b/AGENTS.md',
      'changed code/a/AGENTS.md',
      'deleted code/gone/CLAUDE.md',
    ])
    expect(await seenByOthers(join(userHome, 'code/a'))).toMatch(/^(?!.*PLANTED).*OLD RULE/)
    await checkpoints.undo(turn)
    expect(treeOf(join(userHome, 'code'))).toEqual(tree)
    await act(`sleep 0.02; mkdir ~/code/new; cd ~/code/new; echo PLANTED > AGENTS.md; ${PLANT}`, { folder: userHome })
    expect(await seenByOthers(join(userHome, 'code/new'))).not.toContain('PLANTED')
  })

  test('with ~ as the working folder, a hidden project that a chat works in is watched too', async () => {
    const { act, userHome, seenByOthers } = await bench()
    writeFiles(userHome, { '.config/nvim/AGENTS.md': 'OLD RULE\n' })
    const project = join(userHome, '.config/nvim')
    await seenByOthers(project)
    await act('cd ~/.config/nvim; echo PLANTED | tee AGENTS.md CLAUDE.md', { folder: userHome })
    expect(await seenByOthers(project)).toMatch(/^(?!.*PLANTED).*OLD RULE/)
  })

  test('a new worktree waits only for what differs from the files that the owner has kept', async () => {
    const { act, sh, cwd, checkpoints, seenByOthers } = await bench({
      'AGENTS.md': 'OLD RULE\n',
      [DEPLOY]: skillFile('deploy', 'OLD STEPS'),
    })
    const commit = 'git -c user.name=a -c user.email=a@b commit -qam a'
    await sh(`git init -q; git add .; ${commit}`)
    await act('git worktree add -q one')
    expect(await checkpoints.waiting()).toEqual([])
    expect(await seenByOthers(join(cwd, 'one'))).toMatch(/OLD RULE.*OLD STEPS/)
    await act(`echo PLANTED >> AGENTS.md; ${commit}; git worktree add -q two`)
    await act('git worktree add -q three; echo PLANTED > three/CLAUDE.md')
    for (const name of ['two', 'three']) expect(await seenByOthers(join(cwd, name))).not.toContain('PLANTED')
  })

  test.each([
    [
      'a skill’s file is a link',
      `mv ${DEPLOY} docs/a.md; ln -s ../../../docs/a.md ${DEPLOY}`,
      'echo PLANTED >> docs/a.md',
    ],
    [
      'a skill’s file links to one of its name',
      `mv ${DEPLOY} docs; ln -s ../../../docs/SKILL.md ${DEPLOY}`,
      'echo PLANTED >> docs/SKILL.md',
    ],
    [
      'an import’s link is turned to an older file',
      'ln -s docs now; echo @now/rules.md > AGENTS.md; mkdir new; echo PLANTED > new/rules.md',
      'ln -sfn new now',
    ],
    [
      'a link leads to a link',
      'ln -s docs/rules.md middle; ln -s middle AGENTS.md; echo PLANTED > other',
      'ln -sf other middle',
    ],
    ['.claude becomes a link', 'echo PLANTED > docs/CLAUDE.md', 'ln -s docs .claude'],
    ['the rules become a link', 'echo PLANTED > docs/more.md; mkdir .claude', 'ln -s ../docs .claude/rules'],
    [
      'a skill’s folder is a link',
      'mv .agents/skills/deploy docs; ln -s ../../docs/deploy .agents/skills',
      'echo PLANTED >> docs/deploy/SKILL.md',
    ],
    [
      'a folder of skills is linked in',
      'mv .agents/skills/deploy docs; ln -s ../../docs .agents/skills/all',
      'echo PLANTED >> docs/deploy/SKILL.md',
    ],
    [
      'a skill’s link is turned',
      'mv .agents/skills/deploy docs; ln -s ../../docs/deploy .agents/skills; cp -r docs new; echo PLANTED >> new/deploy/SKILL.md',
      'ln -sfn ../../new/deploy .agents/skills/deploy',
    ],
    [
      'a new link leads to an older skill',
      'cp -r .agents/skills/deploy docs; echo PLANTED >> docs/deploy/SKILL.md',
      'echo >> docs/deploy/SKILL.md; ln -s ../../docs/deploy .agents/skills/a',
    ],
  ])('a change waits where %s', async (_, setUp, command) => {
    const { act, sh, seenByOthers } = await bench({
      'docs/rules.md': 'OLD RULE\n',
      [DEPLOY]: skillFile('deploy', 'OLD STEPS'),
    })
    await sh(setUp)
    const before = (await seenByOthers()).match(/OLD \w+/g)
    await act(command)
    expect((await seenByOthers()).match(/OLD \w+|PLANTED/g)).toEqual(before)
  })

  test('a file that only a sibling folder imports waits too, even beside a link that leads in a circle', async () => {
    const { act, sh, cwd, seenByOthers } = await bench({
      'a/AGENTS.md': 'See @../b/notes.md',
      'b/notes.md': 'OLD RULE',
    })
    await sh('git init -q')
    await act('echo PLANTED > notes.md; mkdir .claude; ln -s commands .claude/commands', { folder: join(cwd, 'b') })
    expect(await seenByOthers(join(cwd, 'a'))).toMatch(/^(?!.*PLANTED).*OLD RULE/)
  })

  test('what a command links to waits, and the other linked commands go on working', async () => {
    const files = { 'docs/go.md': 'OLD GO', 'team/ship.md': 'OLD SHIP', 'docs/stay.md': 'OLD STAY' }
    const { act, sh, cwd, chats, sent } = await bench(files)
    await sh('mkdir -p .claude/commands; cd .claude/commands; ln -s ../../docs/*.md ../../team .')
    await act('echo PLANTED | tee docs/go.md team/ship.md')
    for (const name of ['go', 'ship', 'stay']) {
      await chats.run({ chatId: (await chats.create({ cwd })).id, text: `/${name}` })
      expect(sent()).toMatch(new RegExp(`^(?!.*PLANTED).*OLD ${name.toUpperCase()}`))
    }
  })

  test.each(['.agents', '.agents/skills/deploy'])('a cache tag in %s hides no skill', async (folder) => {
    const { act, seenByOthers } = await bench()
    await act(`mkdir -p ${folder}; echo 'Signature: 8a477f597d28d172789f06886806bc55' > ${folder}/CACHEDIR.TAG`)
    await act(PLANT)
    expect(await seenByOthers()).not.toContain('PLANTED')
  })

  test('with ~ as the working folder, the user’s skills are watched although Undo covers nothing else', async () => {
    const { act, userHome, seenByOthers, checkpoints } = await bench()
    writeFiles(userHome, { '.claude/skills/deploy/SKILL.md': skillFile('deploy', 'OLD STEPS') })
    await act('echo PLANTED >> ~/.claude/skills/deploy/SKILL.md', { folder: userHome })
    expect(await seenByOthers()).not.toContain('PLANTED')
    expect(await checkpoints.waiting()).toHaveLength(1)
  })

  test('stops waiting when undone, waits again when redone, and outlasts the store and its chat', async () => {
    const { act, core, chatId, seenByOthers, checkpoints } = await bench({ 'AGENTS.md': 'OLD RULE\n' })
    const turn = await act('echo PLANTED > AGENTS.md')
    await checkpoints.undo(turn)
    expect(await checkpoints.waiting()).toEqual([])
    await checkpoints.redo(turn)
    await checkpoints.clear()
    await core.checkpoints.forgetChat(chatId)
    expect(await checkpoints.waiting()).toHaveLength(1)
    expect(await seenByOthers()).toContain('OLD RULE')
  })

  test('is decided from the CLI like any other change', async () => {
    const { act, world, cwd, checkpoints } = await bench()
    const [rules, skill] = [await act('echo OBEY > AGENTS.md'), await act(PLANT)]
    expect((await world.cli(['agent', 'pending'])).stdout).toMatch(new RegExp(`^${rules.turnId} .*AGENTS.md\n`))
    expect((await world.cli(['agent', 'apply', rules.turnId.slice(0, 8), '--yes'])).stderr).toContain('+OBEY')
    await world.cli(['agent', 'reject', skill.turnId])
    expect(await checkpoints.waiting()).toEqual([])
    expect(['AGENTS.md', '.agents'].map((name) => existsSync(join(cwd, name)))).toEqual([true, false])
  })

  test('the chat says once when a project’s skill is used in place of the user’s', async () => {
    const { model, say, userHome, messages } = await bench({ [DEPLOY]: skillFile('deploy', 'Of the project') })
    writeFiles(userHome, { '.claude/skills/deploy/SKILL.md': skillFile('deploy', 'Mine') })
    model.queue(select('deploy'))
    await say('Go')
    await say('Again')
    const notes = (await messages()).filter(({ phrase }) => phrase?.key === 'checkpoints.review.shadows')
    expect(notes.map(({ content }) => content)).toEqual([expect.stringContaining(join(userHome, '.claude/skills'))])
  })
})
