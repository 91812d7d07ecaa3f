/** Starts the names of MCP servers' tokens, which are kept with the named secrets but are not the user's to edit. */
export const SIGN_IN_PREFIX = 'mcp-sign-in:'

export const isSignInName = (name: string): boolean => name.startsWith(SIGN_IN_PREFIX)
