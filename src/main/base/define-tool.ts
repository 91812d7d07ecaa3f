import { z } from 'zod'
import { isRecord } from '../../shared/json.ts'
import { problemsOf } from '../text/schema-problems.ts'
import type { Tool, ToolContext, ToolResult } from './tool.ts'

/** Permission for a call was asked, and not given. */
export class Refusal extends Error {}

/** The call was stopped while it waited for permission. */
export class Unanswered extends Error {}

interface ToolDefinition<Schema extends z.ZodObject> extends Omit<Tool, 'parameters' | 'run'> {
  /** Put first the argument that says most about a call: the transcript shows it beside the tool's name. */
  input: Schema
  /** Turns the shapes that other agents' tools take into this one's, before `input` checks them. */
  normalize?(args: Record<string, unknown>): unknown
  run(args: z.output<Schema>, context: ToolContext): Promise<ToolResult> | ToolResult
}

/** A tool whose one schema both tells the model its arguments and checks them. */
export function defineTool<Schema extends z.ZodObject>(definition: ToolDefinition<Schema>): Tool {
  const { input, normalize, run, ...spec } = definition
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: 'input' })
  return {
    ...spec,
    parameters,
    async run(args, context) {
      // Compiling a parser takes longer than all the calls of a chat would save.
      const parsed = input.safeParse(normalize && isRecord(args) ? normalize(args) : args, { jitless: true })
      if (!parsed.success) throw badArguments(spec.name, problemsOf(parsed.error))
      return run(parsed.data, context)
    },
  }
}

export function badArguments(tool: string, problems: string): Error {
  return new Error(`Bad arguments for ${tool}: ${problems}. Correct them and call ${tool} again.`)
}
