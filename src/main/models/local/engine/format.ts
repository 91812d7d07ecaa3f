import type { ChatWrapper, LlamaModel } from 'node-llama-cpp'
import type { Library } from './protocol.ts'

/** How one family of models wants a chat written. */
export interface Format {
  wrapper: ChatWrapper
  /**
   * How it calls tools. The first two are written freely, and read from the reply's text.
   * - `tags`: one tag for each argument, which the library's grammar cannot write.
   * - `json`: one JSON object in `<tool_call>`. The library's grammar covers only the arguments, so it forbids the token
   *   `"}}` that ends the call, and the model goes on with an optional argument instead.
   * - `template`: as its template says, held to a grammar.
   * - `generic`: its template knows no tools, so the prompt teaches it the library's own syntax, held to a grammar.
   */
  calls: 'tags' | 'json' | 'template' | 'generic'
}

/** Dropping old thoughts would change the prefix at every turn. */
const KEEP_THOUGHTS = { keepOnlyLastThought: false }

export function formatOf(library: Library, model: LlamaModel): Format {
  const { general, tokenizer } = model.fileInfo.metadata
  const showsCallTag = model.detokenize(model.tokenize('<tool_call>', true)).includes('<tool_call>')
  // By architecture, since publishers edit the template and the library then no longer knows it.
  if (general.architecture.startsWith('qwen35') && showsCallTag) return qwen35(library)

  const resolved: ChatWrapper = library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: KEEP_THOUGHTS,
      gemma4: KEEP_THOUGHTS,
      deepSeek: KEEP_THOUGHTS,
      jinjaTemplate: KEEP_THOUGHTS,
    },
  })
  const knowsTools = resolved.settings.functions !== library.ChatWrapper.defaultSettings.functions
  if (!knowsTools && !tokenizer.chat_template?.includes('<|im_start|>')) return { wrapper: resolved, calls: 'generic' }
  // Qwen's format is ChatML with tools, in the syntax that small models have seen most.
  const wrapper = knowsTools ? resolved : new library.QwenChatWrapper(KEEP_THOUGHTS)
  const isJson = /<tool_call>\s*\{"name"/.test(wrapper.settings.functions.call.prefix.toString())
  return { wrapper, calls: isJson && showsCallTag ? 'json' : 'template' }
}

function qwen35({ LlamaText, QwenChatWrapper, SpecialTokensText }: Library): Format {
  const options = { variation: '3.5', ...KEEP_THOUGHTS } as const
  // Its template opens a thought after tool results too. The library would see one end only after a line break.
  const thought = {
    prefix: LlamaText(new SpecialTokensText('<think>\n')),
    suffix: LlamaText(new SpecialTokensText('</think>')),
    openOnResponseStart: true,
    reopenAfterFunctionCalls: true,
  }
  const wrapper = new (class extends QwenChatWrapper {
    override readonly settings = { ...new QwenChatWrapper(options).settings, segments: { thought } }
  })(options)
  return { wrapper, calls: 'tags' }
}
