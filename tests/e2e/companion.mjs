// A module whose method and tests the agent edits, for a server with the companion addon.
import { pythonOf } from './steps.mjs'

export { COMPANION, installByHand } from '../support/odoo/companion.mjs'

/** Python in which a book's `fine()` gives `amount`. */
export const withFine = (name, amount, more = '') =>
  pythonOf(name, `${more}\n    def fine(self):\n        return ${amount}\n`)

export async function fineInOdoo(server, name) {
  const ids = await server.execute(`x.${name}`, 'search', [[]], { limit: 1 })
  return server.execute(`x.${name}`, 'fine', [ids])
}

/**
 * The files of a suite with one class. Each method is `name: body`, and has `book` at hand. The
 * first body is on line 12.
 */
export function suiteOf(name, methods, base = 'TransactionCase') {
  const method = ([method, body]) =>
    `\n    def ${method}(self):\n        book = self.env["x.${name}"].create({"name": "Emma"})\n        ${body}\n`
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
