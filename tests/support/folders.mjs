import { createHash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'

export const CACHE = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'dsh-odoo-sdd-rs',
)

const scratchFolders = []

process.on('exit', () => {
  for (const folder of scratchFolders) {
    if (process.env.KEEP_TEST_FILES) process.stderr.write(`kept ${folder}\n`)
    else rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
})

/** A new folder that lasts as long as this process, or longer with KEEP_TEST_FILES=1. */
export function scratchFolder(label, parent = tmpdir()) {
  mkdirSync(parent, { recursive: true })
  const folder = realpathSync(mkdtempSync(join(parent, `sdd-${label}-`)))
  scratchFolders.push(folder)
  return folder
}

/**
 * Writes `{ 'relative/path': content }` as a person would, unseen by the host. Objects become JSON.
 */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path)
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, isRaw ? content : JSON.stringify(content, null, 2))
  }
}

/** The paths of the files in a folder, at any depth, from that folder and in order. */
export function filesUnder(folder) {
  if (!existsSync(folder)) return []
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .toSorted()
}

/** Changes whenever the text, or the name or content of a file in these folders, does. */
export function digestOf(folders, text = '') {
  const hash = createHash('sha256').update(text)
  for (const folder of folders) {
    for (const path of filesUnder(folder)) {
      hash.update(`\0${path}\0`)
      hash.update(readFileSync(join(folder, path)))
    }
  }
  return hash.digest('hex')
}

/** A scratch project that holds these files. */
export function makeProject(files = {}) {
  const root = scratchFolder('project')
  writeFiles(root, files)
  return root
}
