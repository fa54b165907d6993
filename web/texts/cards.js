/** @import { Text } from '../types.js' */

/** The tools that have a card. @type {Record<string, Text>} */
export const TOOL_TITLES = {
  odoo_validate: ['Odoo validation', 'Odoo 校验', 'Validación de Odoo'],
  odoo_security_scan: ['Security scan', '安全扫描', 'Análisis de seguridad'],
  odoo_docs: ['Module documentation', '模块文档', 'Documentación del módulo'],
  odoo_i18n: ['Translations', '翻译', 'Traducciones'],
  odoo_tests: ['Odoo tests', 'Odoo 测试', 'Pruebas de Odoo'],
  odoo_module: ['Odoo module', 'Odoo 模块', 'Módulo de Odoo'],
  odoo_functional: ['Batch', '批次', 'Lote'],
  sdd_phase: ['Spec', '规格', 'Especificación'],
}

/** @satisfies {Record<string, Text>} */
export const CARDS = {
  running: ['Running', '运行中', 'En curso'],
  ok: ['OK', '通过', 'Correcto'],
  notDone: ['Did not succeed', '未成功', 'Sin éxito'],
  notTried: ['Not tried: {count}', '未尝试：{count}', 'Sin probar: {count}'],
  line: ['line {line}', '第 {line} 行', 'línea {line}'],
  traceback: ['Traceback', '错误堆栈', 'Traza del error'],
  text: ['What the agent was told', '代理收到的内容', 'Lo que recibió el agente'],
  inspect: ['Inspect', '查看调用', 'Inspeccionar'],
}

/** @type {Record<string, Text>} */
export const COUNTS = {
  ERROR: ['Errors: {count}', '错误：{count}', 'Errores: {count}'],
  WARN: ['Warnings: {count}', '警告：{count}', 'Avisos: {count}'],
  failed: ['Failed: {count}', '失败：{count}', 'Fallidas: {count}'],
  passed: ['Passed: {count}', '通过：{count}', 'Superadas: {count}'],
  skipped: ['Skipped: {count}', '跳过：{count}', 'Omitidas: {count}'],
}

/** @type {Record<string, Text>} */
export const SEVERITIES = {
  ERROR: ['Error', '错误', 'Error'],
  WARN: ['Warning', '警告', 'Aviso'],
  INFO: ['Note', '提示', 'Nota'],
}

/** @type {Record<string, Text>} */
export const TEST_OUTCOMES = {
  passed: ['Passed', '通过', 'Superada'],
  failed: ['Failed', '失败', 'Fallida'],
  skipped: ['Skipped', '跳过', 'Omitida'],
}
