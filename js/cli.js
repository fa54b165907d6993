#!/usr/bin/env node
// The `odoo-sdd` command. The addon reads the arguments and writes the output.

const COULD_NOT_RUN = 2

try {
  const { runCommandLine } = await import('./core.js')
  process.exitCode = runCommandLine(process.argv.slice(2))
} catch (error) {
  console.error(`odoo-sdd: ${error instanceof Error ? error.message : error}`)
  process.exitCode = COULD_NOT_RUN
}
