// One strip of the genome view, as SVG. Shapes take positions on the genome's axis, and heights in pixels from its top.

const LEFT = 34, RIGHT = 28, CAPTION = 18, CAPTION_Y = -11, LETTER = 6.6; // pixels
const SHAPES = { DEL: "m-5 -4h10l-5 9z", DUP: "m-5 4h10l-5 -9z", LOH: "m0 -5l5 5l-5 5l-5 -5z" };

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

class Track {
  constructor({ from, to, width }, name, caption, height, below = 4) {
    Object.assign(this, { from, to, width, below, above: caption ? CAPTION : 1, perPixel: (to - from) / width });
    this.node = svgElement("svg", { "data-track": name });
    this.setHeight(height);
    if (caption) this.text("caption", -LEFT, CAPTION_Y, caption, { "text-anchor": "start" });
  }

  setHeight(height) {
    this.height = height;
    this.node.setAttribute("viewBox", [-LEFT, -this.above, LEFT + this.width + RIGHT, this.above + height + this.below]);
  }

  x(position) {
    return Number(clamp((position - this.from) / this.perPixel, 0, this.width).toFixed(1));
  }

  // The pixels of the ends of a row of `table`.
  ends(table, row) {
    return [this.x(table.left[row]), this.x(table.right[row])];
  }

  // The nearest middle at which a label stays within the strip, and half its width.
  fit(middle, label) {
    const half = (label.length * LETTER) / 2 + 4;
    return [clamp(middle, half, this.width - half), half];
  }

  // Many shapes of one look make a single element, which keeps dragging smooth.
  path(name, shapes, look) {
    if (shapes.length) this.node.append(svgElement("path", { class: name, d: shapes.join(""), ...look }));
  }

  text(name, x, y, words, look = {}) {
    this.node.append(svgElement("text", { class: name, x, y, ...look }, words));
  }

  remark(words, y = this.height / 2) {
    this.text("remark", this.width / 2, y, words);
  }
}

const box = (left, right, top, bottom) => `M${left} ${top}H${Math.max(right, left + 1)}V${bottom}H${left}z`;
const across = (left, right, y) => `M${left} ${y}H${right}`;
const upright = (x, top, bottom) => `M${x} ${top}V${bottom}`;
const dot = (x, y) => `M${x} ${y}h0`;
const marker = (x, y, type) => `M${x} ${y}${SHAPES[type]}`;
const asDots = (colour, size) => ({ stroke: colour, "stroke-width": size, "stroke-linecap": "round" });
