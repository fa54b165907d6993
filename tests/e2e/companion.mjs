// A server with the companion addon, and a module whose method and tests the agent edits.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { pythonOf } from './steps.mjs'

export async function installByHand(server, name) {
  await server.execute('ir.module.module', 'update_list')
  await server.execute('ir.module.module', 'button_immediate_install', [await server.execute('ir.module.module', 'search', [[['name', '=', name]]])])
}

export async function addCompanion(server) {
  cpSync(join(REPOSITORY, 'resources/odoo/sdd_companion'), join(server.addons, 'sdd_companion'), { recursive: true })
  await installByHand(server, 'sdd_companion')
}

/** Python in which a book's `fine()` gives `amount`. */
export const withFine = (name, amount, more = '') => pythonOf(name, `${more}\n    def fine(self):\n        return ${amount}\n`)

export async function fineInOdoo(server, name) {
  return server.execute(`x.${name}`, 'fine', [await server.execute(`x.${name}`, 'search', [[]], { limit: 1 })])
}

/** The files of a suite with one class. Each method is `name: body`, and has `book` at hand. The first body is on line 12. */
export function suiteOf(name, methods, base = 'TransactionCase') {
  const method = ([method, body]) => `\n    def ${method}(self):\n        book = self.env["x.${name}"].create({"name": "Emma"})\n        ${body}\n`
  return {
    'tests/__init__.py': 'from . import test_books\n',
    'tests/test_books.py': `import subprocess
import time

from odoo.tests import ${base}, tagged


@tagged("post_install", "-at_install")
class TestBooks(${base}):
${Object.entries(methods).map(method).join('')}`,
  }
}
