#!/usr/bin/env node
// The `odoo-sdd` command. The addon reads the arguments and writes the output.
import { fileURLToPath } from 'node:url'

const COULD_NOT_RUN = 2
const PACKAGE_DIR = fileURLToPath(new URL('..', import.meta.url))

// The MCP server ends its calls at these signals. Without a listener, Node would not let it.
if (process.argv[2] === 'mcp') {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})
}

try {
  const { runCommandLine } = await import('./core.js')
  process.exitCode = runCommandLine(process.argv.slice(2), PACKAGE_DIR)
} catch (error) {
  console.error(`odoo-sdd: ${error instanceof Error ? error.message : error}`)
  process.exitCode = COULD_NOT_RUN
}
