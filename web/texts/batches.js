// What the run panel says of batches.

/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const BATCHES = {
  title: ['Batches', '批次', 'Lotes'],
  withoutSpec: [
    'Batches without a spec: {id}',
    '没有规格的批次：{id}',
    'Lotes sin especificación: {id}',
  ],
  note: ['As last seen in Odoo', '以最近一次在 Odoo 中看到的为准', 'Según lo último visto en Odoo'],
  operations: ['Operations: {count}', '操作：{count}', 'Operaciones: {count}'],
  import: ['Import', '导入', 'Importación'],
  undo: ['Undoes other batches', '撤销其他批次', 'Deshace otros lotes'],
  applied: [
    '{applied} of {count} operations applied',
    '已应用 {applied}/{count} 个操作',
    'Operaciones aplicadas: {applied} de {count}',
  ],
  rows: [
    'Records created: {created}. Records updated: {updated}.',
    '已创建记录：{created}。已更新记录：{updated}。',
    'Registros creados: {created}. Registros actualizados: {updated}.',
  ],
  unknown: [
    'Odoo did not answer, so a change may or may not have been made. Ask the agent to find out what happened.',
    'Odoo 没有响应，因此更改可能已生效，也可能没有。请让代理查明情况。',
    'Odoo no respondió, así que no se sabe si el cambio se hizo. Pide al agente que averigüe qué pasó.',
  ],
  error: ['What went wrong', '出了什么问题', 'Qué salió mal'],
  needAttention: [
    'Some batches need your attention',
    '有些批次需要你关注',
    'Algunos lotes requieren tu atención',
  ],
  differences: ['Differences: {count}', '差异：{count}', 'Diferencias: {count}'],
  more: ['And {count} more.', '另有 {count} 项。', 'Y {count} más.'],
  unreadable: [
    'Not all batches could be read',
    '部分批次无法读取',
    'No se pudieron leer todos los lotes',
  ],
  verification: ['Check of all batches', '检查全部批次', 'Comprobación de todos los lotes'],
  promotion: ['Repeated on another instance', '已在另一实例上重复', 'Repetidos en otra instancia'],
  beforeGoLive: [
    'Before you go live: {warning}',
    '上线之前：{warning}',
    'Antes de la puesta en marcha: {warning}',
  ],
}

/** @type {Record<string, Text>} */
export const BATCH_STATES = {
  pending: ['Not applied', '未应用', 'Sin aplicar'],
  running: ['Running', '运行中', 'En curso'],
  unknown: ['Outcome unknown', '结果未知', 'Resultado desconocido'],
  failed: ['Failed', '失败', 'Fallido'],
  partial: ['Partly applied', '部分已应用', 'Aplicado en parte'],
  applied: ['Applied', '已应用', 'Aplicado'],
  verified: ['Verified', '已验证', 'Verificado'],
  drifted: ['Odoo differs', 'Odoo 中不一致', 'Odoo difiere'],
  undone: ['Undone', '已撤销', 'Deshecho'],
  replanned: [
    'An older version is applied',
    '已应用的是旧版本',
    'Está aplicada una versión anterior',
  ],
}
