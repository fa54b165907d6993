// Fails if more than three Rust files of one crate import each other in a circle.
// `node scripts/import-circles.mjs` checks every crate; with folders, it checks those.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY } from './lib/run.mjs'
import { circlesOf, importsOf } from './lib/rust-imports.mjs'

const MAX_FILES = 3

function everyCrate() {
  const crates = join(REPOSITORY, 'crates')
  return [join(REPOSITORY, 'src'), ...readdirSync(crates).map((name) => join(crates, name, 'src'))]
}

const given = process.argv.slice(2)
for (const folder of given.length > 0 ? given : everyCrate()) {
  const imports = importsOf(folder)
  for (const circle of circlesOf(imports)) {
    if (circle.length <= MAX_FILES) continue
    process.exitCode = 1
    console.error(`${circle.length} files in ${folder} import each other in a circle:`)
    for (const file of circle) {
      const inCircle = circle.filter((other) => imports.get(file).has(other))
      console.error(`  ${file} imports ${inCircle.join(', ')}`)
    }
  }
}
