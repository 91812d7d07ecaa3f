import type { ChatWrapper, ChatWrapperSettings, LlamaModel } from 'node-llama-cpp'
import type { Library } from './protocol.ts'

/** How one family of models wants a chat written. */
export interface Format {
  wrapper: ChatWrapper
  settings: ChatWrapperSettings
  /**
   * - `template`: as its template says, with a grammar for names and arguments.
   * - `tags`: one tag for each argument, which the library's grammar cannot write. Such calls are read from the text.
   * - `generic`: its template knows no tools, so the prompt teaches it the library's own syntax.
   */
  calls: 'template' | 'tags' | 'generic'
}

/** Dropping old thoughts would change the prefix at every turn. */
const KEEP_THOUGHTS = { keepOnlyLastThought: false }
/** How models that know `<tool_call>` from other training data begin one. */
const OTHER_CALL_STARTS = ['{"name": "', '[{"name": "', '\n[{"name": "'].map((start) => `<tool_call>${start}`)

export function formatOf(library: Library, model: LlamaModel): Format {
  const { ChatMLChatWrapper, ChatWrapper, QwenChatWrapper, resolveChatWrapper } = library
  const showsCallTag = model.detokenize(model.tokenize('<tool_call>', true)).includes('<tool_call>')
  // By architecture, since publishers edit the template and the library then no longer knows it.
  if (model.fileInfo.metadata.general.architecture.startsWith('qwen35') && showsCallTag) {
    const wrapper = new QwenChatWrapper({ variation: '3.5', ...KEEP_THOUGHTS })
    const { segments } = wrapper.settings
    const thought = segments?.thought && { ...segments.thought, reopenAfterFunctionCalls: true }
    return { wrapper, settings: { ...wrapper.settings, segments: { ...segments, thought } }, calls: 'tags' }
  }

  const wrapper: ChatWrapper = resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: KEEP_THOUGHTS,
      gemma4: KEEP_THOUGHTS,
      deepSeek: KEEP_THOUGHTS,
      jinjaTemplate: KEEP_THOUGHTS,
    },
  })
  if (wrapper.settings.functions !== ChatWrapper.defaultSettings.functions) {
    return { wrapper, settings: wrapper.settings, calls: 'template' }
  }
  const isChatMl =
    wrapper instanceof ChatMLChatWrapper || model.fileInfo.metadata.tokenizer.chat_template?.includes('<|im_start|>')
  if (!isChatMl) return { wrapper, settings: wrapper.settings, calls: 'generic' }

  // Qwen's format is ChatML with tools, in the syntax that small models have seen most.
  const qwen = new QwenChatWrapper(KEEP_THOUGHTS)
  const { functions } = qwen.settings
  const call = { ...functions.call, prefixAlternateMatches: OTHER_CALL_STARTS }
  return { wrapper: qwen, settings: { ...qwen.settings, functions: { ...functions, call } }, calls: 'template' }
}
