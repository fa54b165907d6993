// Each text is [English, Chinese, Spanish].

/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const REVIEW = {
  label: ['What you are asked to approve', '请你批准的内容', 'Lo que se te pide aprobar'],
  wording: ['The question in full', '问题全文', 'La pregunta completa'],
  file: ['The same is in {file}.', '相同内容见 {file}。', 'Lo mismo está en {file}.'],
  omitted: [
    'Lines that only the file has: {count}.',
    '另有 {count} 行仅见于文件。',
    'Líneas que solo están en el archivo: {count}.',
  ],
  noPicture: [
    'The picture cannot be shown. {why}',
    '无法显示图片。{why}',
    'No se puede mostrar la imagen. {why}',
  ],
}
