// Which files of a Rust crate import which. A `pub use` is an import like any other, so a file that
// takes a name from its own `mod.rs` imports that file. Unit tests at the end of a file do not count.
import { readFileSync, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'

/**
 * @typedef {object} Module
 * @property {string} file Its path from the crate's `src`.
 * @property {string[]} path Its path from the crate's root.
 * @property {Map<string, string[]>} uses Each name that a `use` brings in, with its path.
 * @property {string[][]} needs The paths of its `use` items, and those in its code.
 */

const COMMENT_OR_LITERAL = /\/\/.*|\br(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g
const UNIT_TESTS = /#\[cfg\(test\)\]\s*mod \w+ \{[^]*/
const VISIBILITY = /\bpub\([^)]*\)/g
const USE = /\buse ([^;]+);/g
const PATH = /\b\w+(?:::\w+)+/g

/**
 * The paths in one `use` tree, such as `a::{self, b::C as D}`, each with the name that it gets.
 * @param {string} tree
 */
function flatten(tree) {
  const found = []
  /** @type {string[][]} */
  const prefixes = [[]]
  /** @type {string[]} */
  let path = []
  let alias
  const tokens = tree.match(/as \w+|\w+|[{},*]/g) ?? []
  for (const token of [...tokens, ',']) {
    const prefix = prefixes[prefixes.length - 1]
    if (token === '{') {
      prefixes.push([...prefix, ...path])
      path = []
    } else if (token === ',' || token === '}') {
      if (path.length > 0) {
        const whole = [...prefix, ...path].filter((step) => step !== 'self')
        found.push({ name: alias ?? whole.at(-1), path: whole })
      }
      path = []
      alias = undefined
      if (token === '}') prefixes.pop()
    } else if (token.startsWith('as ')) {
      alias = token.slice('as '.length)
    } else {
      path.push(token)
    }
  }
  return found
}

/**
 * @param {string} folder
 * @param {string} file
 * @returns {Module}
 */
function readModule(folder, file) {
  const source = readFileSync(join(folder, file), 'utf8')
  const code = source
    .replace(COMMENT_OR_LITERAL, '')
    .replace(UNIT_TESTS, '')
    .replace(VISIBILITY, '')
  const uses = new Map()
  const needs = []
  for (const [, tree] of code.matchAll(USE)) {
    for (const { name, path } of flatten(tree)) {
      uses.set(name, path)
      needs.push(path)
    }
  }
  for (const [written] of code.replace(USE, '').matchAll(PATH)) needs.push(written.split('::'))
  const steps = file.replace(/\.rs$/, '').split(sep)
  const path = steps.filter((step) => !['mod', 'lib', 'main'].includes(step))
  return { file, path, uses, needs }
}

/**
 * The last module on `path`, as it is written in `from`. For another crate, that is `from`.
 * @param {Map<string, Module>} modules
 * @param {Module} from
 * @param {string[]} path
 */
function moduleAt(modules, from, path) {
  const [first, ...rest] = path
  const used = from.uses.get(first)
  const steps = used ? [...used, ...rest] : path
  /** The root and each parent of a module are always there. */
  const known = (/** @type {string[]} */ at) => /** @type {Module} */ (modules.get(at.join('::')))
  let current = from
  for (const step of steps) {
    const child = modules.get([...current.path, step].join('::'))
    if (step === 'crate') current = known([])
    else if (step === 'super') current = known(current.path.slice(0, -1))
    else if (child) current = child
    else if (step !== 'self') break
  }
  return current
}

/**
 * @param {string} folder
 * @returns {Map<string, Set<string>>} Each file under `folder`, with the files that it imports.
 */
export function importsOf(folder) {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  const files = entries.filter((file) => file.endsWith('.rs'))
  /** @type {Map<string, Module>} */
  const modules = new Map()
  for (const file of files.toSorted()) {
    const module = readModule(folder, file)
    modules.set(module.path.join('::'), module)
  }
  const imports = new Map()
  for (const module of modules.values()) {
    const needed = module.needs.map((path) => moduleAt(modules, module, path))
    const others = needed.filter((other) => other !== module)
    imports.set(module.file, new Set(others.map((other) => other.file)))
  }
  return imports
}

/**
 * @param {Map<string, Set<string>>} imports
 * @param {string} start
 */
function reachableFrom(imports, start) {
  const reached = new Set(imports.get(start))
  // A loop over a set also visits what is added meanwhile.
  for (const file of reached) {
    for (const next of imports.get(file) ?? []) reached.add(next)
  }
  return reached
}

/**
 * @param {Map<string, Set<string>>} imports
 * @returns {string[][]} The groups of files in which each reaches all the others.
 */
export function circlesOf(imports) {
  const files = [...imports.keys()]
  const reach = new Map(files.map((file) => [file, reachableFrom(imports, file)]))
  const circles = []
  for (const file of files) {
    const circle = files.filter(
      (other) => reach.get(file)?.has(other) && reach.get(other)?.has(file),
    )
    if (circle[0] === file) circles.push(circle)
  }
  return circles
}
