export const PERMISSIONS_FILE = 'tools/permissions.yaml'
export const MCP_FILE = 'tools/mcp.json'
