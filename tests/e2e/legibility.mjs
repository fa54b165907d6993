// Measures whether a part of a page can be read: its contrast, and whether it fits.
import assert from 'node:assert/strict'

/** The least contrast that WCAG allows for small text. */
const MIN_CONTRAST = 4.5

/** Runs in the page. Gives each visible text with its contrast, and how far it sticks out. */
function measure(root) {
  const { document, getComputedStyle, NodeFilter, OffscreenCanvas } = globalThis
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })

  /** The luminance of these colours, each painted over the one before. */
  function luminanceOf(colours) {
    for (const colour of ['white', ...colours]) {
      canvas.fillStyle = colour
      canvas.fillRect(0, 0, 1, 1)
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
  }

  const texts = []
  const edge = root.getBoundingClientRect()
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  while (walker.nextNode()) {
    const { data, parentElement: element } = walker.currentNode
    if (!data.trim() || !element.checkVisibility()) continue
    const behind = []
    for (let outer = element; outer; outer = outer.parentElement) {
      behind.unshift(getComputedStyle(outer).backgroundColor)
    }
    const pair = [luminanceOf(behind), luminanceOf([...behind, getComputedStyle(element).color])]
    const { left, right } = element.getBoundingClientRect()
    texts.push({
      text: data,
      contrast: (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05),
      overhang: Math.max(edge.left - left, right - edge.right),
    })
  }
  return texts
}

/** Asserts that each text has enough contrast in both themes, and stays inside `scope`. */
export async function assertLegible(scope) {
  for (const colorScheme of ['dark', 'light']) {
    await scope.page().emulateMedia({ colorScheme })
    await scope
      .page()
      .locator(
        colorScheme === 'dark' ? 'body[data-ds-dark-theme]' : 'body:not([data-ds-dark-theme])',
      )
      .waitFor()
    const texts = await scope.evaluate(measure)
    assert.ok(texts.length > 0)
    const faulty = texts.filter(({ contrast, overhang }) => contrast < MIN_CONTRAST || overhang > 0)
    assert.deepEqual(faulty, [], `in the ${colorScheme} theme`)
  }
}
