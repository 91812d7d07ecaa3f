import { randomBytes } from 'node:crypto'
import type { ChatSummary, ContextState, Ending, TokenUsage } from '../../shared/contract/chats.ts'
import type { Effort } from '../../shared/contract/names.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import type { Queries } from './queries.ts'

/** What a model's reported usage has taught about token estimates. */
export interface Calibration {
  model: string
  /** Real tokens for each estimated one, at the last request. */
  ratio: number
  /**
   * Follows `ratio` only when that moves far, since token budgets depend on it and a change to them defeats the prompt
   * cache.
   */
  scale: number
}

/** Who a subagent is and what it may use, as fixed when it started. */
export interface SubagentRole {
  name?: string
  prompt?: string
  /** Its plugin's folder, which it may read. */
  folder?: string
  /** If set, the only tools that it may call. */
  tools?: string[]
  /** The tools that it may call only in some ways, each with patterns such as `git:*` or `docs/**`. */
  patterns?: Record<string, string[]>
  barred: string[]
  /** Active from the start. */
  skills: string[]
  withoutServers?: boolean
}

export interface StoredChat extends Omit<ChatSummary, 'activity' | 'parentId'> {
  /** For a subagent's chat: the call that gave it its last task. */
  parent?: { chatId: string; replyId: number; callId: string }
  role?: SubagentRole
  deletedAt?: number
  running: boolean
  cwd?: string
  model?: ModelRef
  effort?: Effort
  /** True while the title is only the start of the first message. */
  provisionalTitle?: boolean
  /** The recently used skills as of the start of the chat, so that work in other chats does not change its catalog. */
  recentSkills: string[]
  totals: TokenUsage
  ending?: Ending
  context?: ContextState
  calibration?: Calibration
}

interface ChatRow {
  id: string
  title: string
  agent_id: string
  pinned: number
  created_at: number
  updated_at: number
  deleted_at: number | null
  running: number
  details: string
}

export interface ChatRows {
  /** Finds a deleted chat too. */
  find(id: string): StoredChat | undefined
  get(id: string): StoredChat
  /** The chat, if that agent may recall it. */
  recallable(id: string, agentId: string): StoredChat | undefined
  insert(chat: Pick<StoredChat, 'agentId' | 'cwd' | 'model'> & { id?: string }): StoredChat
  update(id: string, changes: Partial<StoredChat>): StoredChat
  /** Lets other processes know that something in the chat changed. */
  touch(id: string): void
  list(page: { offset: number; limit: number; withDrafts: boolean }): { chats: StoredChat[]; total: number }
  /** The chats that other processes wrote to since the last call. */
  changedElsewhere(): StoredChat[]
  /** Its subagents' chats, deleted ones too. */
  childrenOf(id: string): StoredChat[]
  deletedBefore(time: number): string[]
  /** Those of the latest chats. */
  workingFolders(): string[]
  noteSkillUse(agentId: string, name: string): void
}

/**
 * The chats that an agent may recall. One that another chat started is left out: its report is in that chat, which may
 * be private or deleted.
 */
export const RECALLABLE = `chats.details ->> 'private' IS NOT 1 AND chats.details ->> 'parent' IS NULL`

/** A routine's run that had nothing to say is listed and ranked only once the user writes in it. */
export const NOT_QUIET = `NOT EXISTS (
  SELECT 1 FROM routine_runs AS run WHERE run.chat_id = chats.id AND outcome = 'quiet' AND ended_at >= updated_at)`

const RECENT_SKILLS = 8
const RECENT_CHATS = 2000
const LISTED = `FROM chats WHERE deleted_at IS NULL AND ${NOT_QUIET}
  AND id NOT IN (SELECT id FROM chats WHERE parent_chat_id IS NOT NULL) AND (title != '' OR pinned
  OR EXISTS (SELECT 1 FROM messages WHERE chat_id = chats.id AND keep_context)
  OR (? AND EXISTS (SELECT 1 FROM unsent_messages WHERE chat_id = chats.id)))`

export function createChatRows(sql: Queries): ChatRows {
  const writer = randomBytes(6).toString('hex')
  const newestRevision = () => sql.column<number | null>('SELECT max(revision) FROM chats')[0] ?? 0
  let seenRevision = newestRevision()

  function find(id: string): StoredChat | undefined {
    const row = sql.one<ChatRow>('SELECT * FROM chats WHERE id = ?', id)
    return row && chatFrom(row)
  }

  function get(id: string): StoredChat {
    const chat = find(id)
    if (!chat || chat.deletedAt) throw fail('not-found', 'conversation.errors.noSuchChat', { id })
    return chat
  }

  function touch(id: string): void {
    sql.run('UPDATE chats SET revision = (SELECT max(revision) + 1 FROM chats), writer = ? WHERE id = ?', writer, id)
  }

  function save(chat: StoredChat): StoredChat {
    const { id, title, agentId, pinned, createdAt, updatedAt, deletedAt, running, ...details } = chat
    sql.run(
      `INSERT INTO chats (id, title, agent_id, pinned, created_at, updated_at, deleted_at, running, details)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET title = excluded.title, agent_id = excluded.agent_id, pinned = excluded.pinned,
         updated_at = excluded.updated_at, deleted_at = excluded.deleted_at, running = excluded.running,
         details = excluded.details`,
      [id, title, agentId, Number(pinned), createdAt, updatedAt, deletedAt, Number(running), JSON.stringify(details)],
    )
    touch(id)
    return chat
  }

  return {
    find,
    get,
    touch,
    recallable(id, agentId) {
      const row = sql.one<ChatRow>(
        `SELECT * FROM chats WHERE id = ? AND agent_id = ? AND deleted_at IS NULL AND ${RECALLABLE}`,
        id,
        agentId,
      )
      return row && chatFrom(row)
    },
    insert: ({ id = randomBytes(6).toString('hex'), ...chosen }) =>
      save({
        id,
        ...chosen,
        title: '',
        pinned: false,
        running: false,
        createdAt: Date.now(),
        updatedAt: Date.now(),
        totals: { inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
        recentSkills: sql.column(
          `SELECT name FROM recent_skills WHERE agent_id = ? ORDER BY used_at DESC LIMIT ${RECENT_SKILLS}`,
          chosen.agentId,
        ),
      }),
    update: (id, changes) => sql.atomically(() => save({ ...(find(id) ?? get(id)), ...changes })),
    list: ({ offset, limit, withDrafts }) => ({
      chats: sql
        .all<ChatRow>(`SELECT * ${LISTED} ORDER BY pinned DESC, updated_at DESC LIMIT ? OFFSET ?`, [
          Number(withDrafts),
          limit,
          offset,
        ])
        .map(chatFrom),
      total: sql.column<number>(`SELECT count(*) ${LISTED}`, Number(withDrafts))[0] ?? 0,
    }),
    changedElsewhere() {
      const since = seenRevision
      seenRevision = newestRevision()
      return sql.all<ChatRow>('SELECT * FROM chats WHERE revision > ? AND writer != ?', since, writer).map(chatFrom)
    },
    childrenOf: (id) => sql.all<ChatRow>('SELECT * FROM chats WHERE parent_chat_id = ?', id).map(chatFrom),
    workingFolders: () =>
      sql.column<string>(
        `SELECT DISTINCT cwd FROM (SELECT details ->> 'cwd' AS cwd FROM chats ORDER BY revision DESC LIMIT ?) WHERE cwd IS NOT NULL`,
        RECENT_CHATS,
      ),
    deletedBefore: (time) => sql.column('SELECT id FROM chats WHERE deleted_at < ?', time),
    noteSkillUse: (agentId, name) =>
      void sql.run('INSERT OR REPLACE INTO recent_skills VALUES (?, ?, ?)', agentId, name, Date.now()),
  }
}

function chatFrom(row: ChatRow): StoredChat {
  return {
    ...JSON.parse(row.details),
    id: row.id,
    title: row.title,
    agentId: row.agent_id,
    pinned: row.pinned === 1,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    deletedAt: row.deleted_at ?? undefined,
    running: row.running === 1,
  }
}
