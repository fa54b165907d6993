// Installs the real DSH, with the Node and pnpm it needs, into the user's cache folder.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { REPOSITORY, progress, run } from '../../../scripts/lib/run.mjs'
import { CACHE, writeFiles } from '../folders.mjs'

const HOST = join(CACHE, 'host')
// Inside node_modules, so that it goes when they go.
const STAMP = join(HOST, 'node_modules', '.installed-from')

export const HOST_BIN = join(HOST, 'node_modules', '.bin')

let installed

async function install() {
  const read = (name) => [name, readFileSync(join(REPOSITORY, 'tests', 'host', name), 'utf8')]
  const files = Object.fromEntries(['package.json', 'pnpm-workspace.yaml'].map(read))
  const digest = createHash('sha256').update(JSON.stringify(files)).digest('hex')
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digest) return

  progress(`Installing DSH into ${HOST} (about a minute and 525 MB, once)`)
  writeFiles(HOST, files)
  // With npm, resolving DSH's dependencies takes minutes and over a gigabyte of memory.
  const pnpm = `pnpm@${JSON.parse(files['package.json']).devDependencies.pnpm}`
  await run('npx', ['--yes', pnpm, 'install', '--no-frozen-lockfile', '--reporter=append-only'], { cwd: HOST })
  writeFileSync(STAMP, digest)
}

export const installHost = () => (installed ??= install())

/** One of the installed host's own dependencies. */
export const hostModule = (name) => createRequire(join(HOST, 'package.json'))(name)
