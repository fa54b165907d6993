import { spawn } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url))

/** @type {Record<string, string>} */
const HOW_TO_GET = {
  cargo: 'The addon is written in Rust: install Rust with rustup, then try again.',
}

/**
 * Reports a long step. It goes to stderr, because `npm pack` prints the tarball's name on stdout.
 * @param {string} message
 */
export function progress(message) {
  process.stderr.write(`> ${message}\n`)
}

/**
 * Runs a program to its end, and rejects unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {object} [options]
 * @param {string} [options.cwd]
 * @param {NodeJS.ProcessEnv} [options.env]
 * @param {'nothing' | 'stdout' | 'both'} [options.capture] What is collected instead of shown.
 * @returns {Promise<string>} What was collected.
 */
export function run(
  program,
  args,
  { cwd = REPOSITORY, env = process.env, capture = 'nothing' } = {},
) {
  return new Promise((resolve, reject) => {
    const stdout = capture === 'nothing' ? 'inherit' : 'pipe'
    const stderr = capture === 'both' ? 'pipe' : 'inherit'
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', stdout, stderr] })
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => {
        output += text
      })
    }

    child.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      if (error.code !== 'ENOENT') return reject(error)
      const advice = HOW_TO_GET[program] ?? 'Install it, then try again.'
      reject(new Error(`${program} is not on PATH. ${advice}`))
    })
    child.on('close', (code, signal) => {
      if (code === 0) return resolve(output)
      const command = [program, ...args].join(' ')
      const ending = signal ?? `exit code ${code}`
      const unseenOutput = capture === 'both' ? `\n${output}` : ''
      reject(new Error(`\`${command}\` failed (${ending})${unseenOutput}`))
    })
  })
}

/**
 * Runs a script's body. A failed step has already explained itself, so no stack trace follows it.
 * @param {() => Promise<void>} body
 */
export async function main(body) {
  try {
    await body()
  } catch (error) {
    process.stderr.write(`error: ${error instanceof Error ? error.message : error}\n`)
    process.exitCode = 1
  }
}
