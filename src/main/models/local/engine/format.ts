import type { ChatWrapper, ChatWrapperSettings, LlamaModel, LlamaText } from 'node-llama-cpp'
import type { Library } from './protocol.ts'

/** How one family of models wants a chat written. */
export interface Format {
  wrapper: ChatWrapper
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
  const { general, tokenizer } = model.fileInfo.metadata
  const showsCallTag = model.detokenize(model.tokenize('<tool_call>', true)).includes('<tool_call>')
  // By architecture, since publishers edit the template and the library then no longer knows it.
  if (general.architecture.startsWith('qwen35') && showsCallTag) return qwen35(library)

  const wrapper: ChatWrapper = library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: KEEP_THOUGHTS,
      gemma4: KEEP_THOUGHTS,
      deepSeek: KEEP_THOUGHTS,
      jinjaTemplate: KEEP_THOUGHTS,
    },
  })
  if (wrapper.settings.functions !== library.ChatWrapper.defaultSettings.functions)
    return { wrapper, calls: 'template' }
  return tokenizer.chat_template?.includes('<|im_start|>') ? chatMlWithTools(library) : { wrapper, calls: 'generic' }
}

function qwenWrapper(
  { QwenChatWrapper }: Library,
  variation: '3' | '3.5',
  adjust: (settings: ChatWrapperSettings) => Partial<ChatWrapperSettings>,
): ChatWrapper {
  const options = { variation, ...KEEP_THOUGHTS }
  const { settings } = new QwenChatWrapper(options)
  return new (class extends QwenChatWrapper {
    override readonly settings = { ...settings, ...adjust(settings) }
  })(options)
}

function qwen35(library: Library): Format {
  const tag = (text: string): LlamaText => library.LlamaText(new library.SpecialTokensText(text))
  // Its template opens a thought after tool results too. The library would see one end only after a line break.
  const thought = {
    prefix: tag('<think>\n'),
    suffix: tag('</think>'),
    openOnResponseStart: true,
    reopenAfterFunctionCalls: true,
  }
  return { wrapper: qwenWrapper(library, '3.5', () => ({ segments: { thought } })), calls: 'tags' }
}

/** Qwen's format is ChatML with tools, in the syntax that small models have seen most. */
function chatMlWithTools(library: Library): Format {
  const wrapper = qwenWrapper(library, '3', ({ functions }) => ({
    functions: { ...functions, call: { ...functions.call, prefixAlternateMatches: OTHER_CALL_STARTS } },
  }))
  return { wrapper, calls: 'template' }
}
