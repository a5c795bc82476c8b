// Draws the heatmap on its canvas, and tells what lies under a pointer.

const INK = "#1d2329", RULE = "#9aa1a9", FONT = "12px system-ui, sans-serif";
const FREQUENCY_HEIGHT = 56, LABEL_HEIGHT = 22, TOP = FREQUENCY_HEIGHT + LABEL_HEIGHT, REACH = 5;
const ROWS_HEIGHT = 720, THINNEST_NAMED = 12, MOST_PIXELS = 16_000;

class Heatmap {
  constructor(findings, axis) {
    Object.assign(this, { findings, axis, canvas: byId("map") });
  }

  // `samples` are the rows, and `view` has the ends of what is shown.
  arrange(samples, view) {
    const width = this.canvas.clientWidth, rowHeight = clamp(Math.floor(ROWS_HEIGHT / samples.length), samples.length > 100 ? 3 : THINNEST_NAMED, 26);
    const label = ({ name, role }) => (role && width > 600 ? `${name} · ${role}` : name);
    const pen = Object.assign(this.canvas.getContext("2d"), { font: FONT });
    const longest = Math.max(...samples.map((sample) => pen.measureText(label(sample)).width));
    const margin = Math.round(clamp(rowHeight < THINNEST_NAMED ? 0 : 12 + longest, 44, width / 4));
    Object.assign(this, { samples, view, width, rowHeight, margin, label, perPixel: (view.right - view.left) / (width - margin) });
    const { image, counts } = paint(this.findings, samples, view.left, view.right, Math.max(width - margin, 2));
    this.picture = new OffscreenCanvas(image.width, image.height);
    this.picture.getContext("2d").putImageData(image, 0, 0);
    this.counts = counts;
  }

  x = (position) => this.margin + (clamp(position, this.view.left, this.view.right) - this.view.left) / this.perPixel;
  y = (sample) => TOP + this.samples.indexOf(sample) * this.rowHeight;

  draw(place, chosen, focus) {
    const { canvas, width, margin, rowHeight, samples, axis, view } = this, tall = rowHeight * samples.length, height = TOP + tall + LABEL_HEIGHT;
    const scale = Math.min(devicePixelRatio, MOST_PIXELS / height);
    Object.assign(canvas, { width: width * scale, height: height * scale });
    canvas.style.height = `${height}px`;
    const pen = canvas.getContext("2d"), rule = (colour, ...box) => Object.assign(pen, { fillStyle: colour }).fillRect(...box);
    pen.scale(scale, scale);
    Object.assign(pen, { imageSmoothingEnabled: false, font: FONT, textBaseline: "middle", textAlign: "center", fillStyle: INK });
    pen.drawImage(this.picture, margin, TOP, width - margin, tall);
    for (const [position, text] of axis.ticks(view.left, view.right, width - margin)) {
      const x = Math.min(this.x(position), width - pen.measureText(text).width / 2);
      if (this.x(position) - x > REACH) continue;
      for (const y of [TOP - LABEL_HEIGHT / 2, height - LABEL_HEIGHT / 2]) pen.fillText(text, x, y);
    }
    pen.textAlign = "right";
    this.drawFrequencies(pen, rule);
    for (const [contig, left] of axis.left.entries()) {
      if (left > view.left && left < view.right && axis.right[contig] - left > 2 * this.perPixel) rule(RULE, Math.round(this.x(left)), TOP, 1, tall);
    }
    for (const [index, sample] of samples.entries()) {
      const y = TOP + index * rowHeight, isApart = sample.family !== samples[index - 1]?.family;
      if (rowHeight >= THINNEST_NAMED) {
        rule(isApart ? INK : "#dfe3e7", isApart ? 0 : margin, y, width, 1);
        Object.assign(pen, { fillStyle: INK }).fillText(this.fitted(pen, this.label(sample)), margin - 6, y + rowHeight / 2 + 1);
      }
      for (const [left, right] of sample.deNovo.filter(([left, right]) => left < view.right && right > view.left)) {
        pen.beginPath();
        pen.arc((this.x(left) + this.x(right)) / 2, y + rowHeight / 2, 6, 0, 2 * Math.PI);
        pen.stroke();
      }
    }
    rule(RULE, margin, TOP + tall, width, 1);
    for (const end of place ? [place.left, place.right] : []) {
      if (end > view.left && end < view.right) rule(INK, Math.round(this.x(end)), TOP - 3, 1, tall + 6);
    }
    if (!chosen) return;
    pen.strokeRect(0.5, this.y(chosen) + 0.5, width - 1, rowHeight);
    pen.lineWidth = 2;
    if (focus) pen.strokeRect(this.x(focus.left) - 2, this.y(chosen) - 1, this.x(focus.right) - this.x(focus.left) + 4, rowHeight + 3);
  }

  drawFrequencies(pen, rule) {
    const { gain, loss } = this.counts, most = Math.max(...gain, ...loss, 1), middle = FREQUENCY_HEIGHT / 2;
    const colourOf = (wanted) => this.findings.kinds.find(({ kind }) => kind === wanted).colour;
    pen.fillText(`+ ${most}`, this.margin - 6, 7);
    pen.fillText(`− ${most}`, this.margin - 6, FREQUENCY_HEIGHT - 6);
    gain.forEach((count, x) => rule(colourOf("gain"), this.margin + x, middle, 1, (-middle * count) / most));
    loss.forEach((count, x) => rule(colourOf("loss"), this.margin + x, middle, 1, (middle * count) / most));
    rule(RULE, this.margin, middle, this.width, 1);
  }

  // The middle of a name gives way, since names often differ only at one end.
  fitted(pen, text) {
    let keep = text.length >> 1, shown = text;
    while (keep > 1 && pen.measureText(shown).width > this.margin - 8) shown = `${text.slice(0, --keep)}…${text.slice(-keep)}`;
    return shown;
  }

  // The row's sample, if any; and beside the names, the position and the worst change within reach.
  under({ offsetX, offsetY }) {
    const sample = this.samples[Math.floor((offsetY - TOP) / this.rowHeight)];
    if (offsetX < this.margin) return { sample };
    const position = this.view.left + (offsetX - this.margin) * this.perPixel, reach = REACH * this.perPixel;
    const isNear = ({ left, right }, reach) => left - reach <= position && position <= right + reach;
    const near = (sample?.stretches ?? []).filter((own) => this.findings.isChange(own) && isNear(own, own.right - own.left < reach ? reach : 0));
    return { sample, position, change: near.sort((a, b) => a.rank - b.rank || a.right - a.left - (b.right - b.left))[0] };
  }
}
