// Views and templates that extend others.
import { extension, pair, view, xml } from '../probe.mjs'

const state = (position, content = '') =>
  extension(`<field name="state" position="${position}">${content}</field>`)
const attribute = (rest) => state('attributes', `<attribute ${rest}</attribute>`)
const template = (expression) =>
  xml(`<template id="card"><div class="a b" /></template>
    <template id="more" inherit_id="card"><xpath expr="${expression}" position="inside"><p /></xpath></template>`)

export default [
  pair('inherit_position', 'append', state, 'append', 'inside'),
  pair(
    'inherit_field_not_in_view',
    'partner_id',
    (parent) => extension('<field name="partner_id" position="after" />', parent),
    'book_form',
    'book_search',
  ),
  pair(
    'inherit_xpath_tree',
    'tree',
    (tag) =>
      extension(
        `<xpath expr="//${tag}" position="inside"><field name="state" /></xpath>`,
        'book_list',
      ),
    'tree',
    'list',
  ),
  pair(
    'inherit_xpath_syntax',
    'xpath',
    (path) => extension(`<xpath expr="${path}" position="after" />`),
    "//field[@name='state'",
    "(//field[@name='state'])[last()]",
  ),
  pair(
    'inherit_xpath_no_expr',
    'expr',
    (name) => extension(`<xpath ${name}="//header" position="after" />`),
    'path',
    'expr',
  ),
  pair(
    'inherit_after_replace',
    'state',
    (position) =>
      extension(
        `<field name="state" position="${position}"><field name="name" /></field><field name="state" position="after" />`,
      ),
    'replace',
    'before',
  ),
  pair(
    'inherit_forgotten',
    'xpath',
    (wrap) => wrap('<xpath expr="//header" position="after" />'),
    view,
    extension,
  ),
  pair(
    'inherit_wrong_model',
    'res.partner',
    (name) => extension('<header position="after" />', 'book_form', name),
    'res.partner',
    'probe.book',
  ),
  pair(
    'inherit_attribute_attrs',
    'attrs',
    attribute,
    `name="attrs">{'readonly': [('state', '=', 'done')]}`,
    'name="attrs">',
  ),
  pair(
    'inherit_attribute_separator',
    'separator',
    attribute,
    'name="invisible" add="size" separator=",">',
    'name="invisible" add="size" separator=" or ">',
  ),
  pair(
    'inherit_groups_on_record',
    'group_ids',
    (mode) =>
      view(
        '<header position="after" />',
        'probe.book',
        `<field name="inherit_id" ref="book_form" /><field name="mode">${mode}</field><field name="group_ids" eval="[(4, ref('group_reader'))]" />`,
      ),
    'extension',
    'primary',
  ),
  pair(
    'inherit_template_class',
    "@class='a'",
    template,
    "//div[@class='a']",
    "//div[hasclass('a')]",
  ),
]
