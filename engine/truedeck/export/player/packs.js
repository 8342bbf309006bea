/** The compressed parts of the page. Each is opened when it is first needed, and the rest meanwhile. */

import { byId } from "./dom.js";

const packs = document.querySelectorAll("script.pack");
/** @type {string[][]} */
const opened = [];
/** @type {Promise<void>[]} */
const opening = [];

/** @param {Element} script */
function inflated(script) {
  const binary = atob(script.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate")));
}

/** @param {number} pack */
function open(pack) {
  opening[pack] ??= inflated(packs[pack])
    .text()
    .then((text) => {
      opened[pack] = text.split("\0");
    });
  return opening[pack];
}

/**
 * Hands over a view's SVG: at once, unless its pack is still closed.
 * @param {import("./deck.js").View} view
 * @param {(svg: string) => void} use
 */
export async function withSvg({ svg }, use) {
  if (typeof svg === "string") return use(svg);
  const [pack, place] = svg;
  if (!opened[pack]) await open(pack);
  use(opened[pack][place]);
}

export async function openEverything() {
  if (byId("font")) {
    const bytes = await inflated(byId("font")).arrayBuffer();
    const range = "U+900-97F, U+200C-200D, U+25CC";
    document.fonts.add(new FontFace("Deck Devanagari", bytes, { weight: "100 900", unicodeRange: range }));
  }
  for (const pack of packs.keys()) {
    await open(pack);
    // Keys and painting get their turn between packs.
    await new Promise((resume) => setTimeout(resume));
  }
}
