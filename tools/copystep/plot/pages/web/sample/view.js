// The genome view: BokehJS plots that share one horizontal range and are refilled whenever it changes.

const { Models } = Bokeh;
Bokeh.logger.set_level("warn");
const MOST_POINTS = 3000, SHORTEST_VIEW = 100, BORDER = 72, GENE_LANES = 3, MOST_FEATURES = 400;
const SHAPES = { DEL: "inverted_triangle", DUP: "triangle", LOH: "diamond" };
const CALL_HEIGHTS = { DEL: 0.25, LOH: 0.5, DUP: 0.75 };
const model = (name, properties = {}) => new (Models.get(name))(properties);

class GenomeView {
  constructor(content, bins, { moved, chosen }) {
    Object.assign(this, content, { bins, moved, chosen, plots: [], layers: {} });
    this.range = model("Range1d", { start: 0, end: this.axis.length, bounds: [0, this.axis.length], min_interval: SHORTEST_VIEW });
    this.build();
    this.range.change.connect(() => {
      this.pending ??= requestAnimationFrame(() => this.refresh());
    });
    this.refresh();
  }

  addPlot(height, label, ticks = []) {
    const pan = model("PanTool", { dimensions: "width" });
    const wheel = model("WheelZoomTool", { dimensions: "width", maintain_focus: false, zoom_on_axis: false });
    const plot = model("Plot", {
      x_range: this.range, y_range: model("Range1d", { start: 0, end: 1 }), frame_height: height,
      sizing_mode: "stretch_width", outline_line_color: null, toolbar_location: null, lod_threshold: null,
      min_border_left: BORDER, min_border_right: BORDER, min_border_top: 3, min_border_bottom: 3,
      toolbar: model("Toolbar", { tools: [pan, wheel], active_drag: pan, active_scroll: wheel }),
    });
    plot.scale = this.addAxis(plot, "left", label, ticks);
    plot.on_event("tap", ({ x }) => this.tap(x));
    this.plots.push(plot);
    return plot;
  }

  // `ticks` is a list of values, or null for round numbers.
  addAxis(plot, side, label, ticks) {
    const axis = model("LinearAxis", {
      axis_label: label, axis_label_text_font_style: "normal", axis_label_text_font_size: "12px",
      axis_line_color: null, minor_tick_line_color: null, major_tick_line_color: this.colours.neutral, major_tick_in: 0,
      ...(ticks && { ticker: model("FixedTicker", { ticks }) }),
    });
    plot.add_layout(axis, side);
    return axis;
  }

  // A glyph whose `fields` come from the rows that `fill` gives it.
  addLayer(plot, name, glyph, fields, fixed = {}) {
    const source = model("ColumnDataSource", { data: Object.fromEntries(fields.map((field) => [field, []])) });
    plot.add_glyph(model(glyph, { ...Object.fromEntries(fields.map((field) => [field, { field }])), ...fixed }), source);
    this.layers[name] = { source, fields };
  }

  fill(name, rows) {
    const layer = this.layers[name];
    if (layer) layer.source.data = Object.fromEntries(layer.fields.map((field, i) => [field, rows.map((row) => row[i])]));
  }

  build() {
    const { ink, faint, neutral, panel } = this.colours, noLine = { line_color: null };
    const text = { text_font_size: "11px", text_align: "center", text_baseline: "middle" };
    if (this.bands) {
      const plot = this.addPlot(16, "");
      this.addLayer(plot, "bands", "Quad", ["left", "right", "fill_color"], { top: 1, bottom: 0, line_color: neutral, line_width: 0.3 });
      this.addLayer(plot, "bandNames", "Text", ["x", "text", "text_color"], { y: 0.5, ...text });
    }
    const calls = this.addPlot(36, "Calls");
    this.addLayer(calls, "callBars", "Quad", ["left", "right", "bottom", "top", "fill_color"], noLine);
    this.addLayer(calls, "callMarks", "Scatter", ["x", "y", "marker", "fill_color"], { size: 10, line_color: "white", line_width: 0.7 });

    const depth = (this.depth = this.addPlot(280, "Depth ratio (log2)", null));
    this.copyScale = this.addAxis(depth, "right", this.copyLevels.length ? "Copies" : "", []);
    this.addLayer(depth, "panel", "VArea", ["x", "y1", "y2"], { fill_color: panel, fill_alpha: 0.3 });
    this.addLayer(depth, "masked", "VStrip", ["x0", "x1"], { fill_color: this.colours.masked, ...noLine });
    this.addLayer(depth, "chosen", "VStrip", ["x0", "x1"], { fill_color: null, line_color: ink, line_dash: [3, 3] });
    this.addLayer(depth, "guides", "Segment", ["x0", "x1", "y0", "y1"], { line_color: faint });
    this.addLayer(depth, "points", "Scatter", ["x", "y", "marker", "size", "fill_color"], noLine);
    this.addLayer(depth, "segments", "Segment", ["x0", "x1", "y0", "y1"], { line_color: ink, line_width: 2, line_cap: "square" });
    this.positions = this.addAxis(depth, "below", "", []);

    if (this.alleles) {
      const plot = this.addPlot(90, "Allele fraction", [0, 0.5, 1]);
      plot.y_range.setv({ start: -0.05, end: 1.05 });
      this.addLayer(plot, "alleles", "Scatter", ["x", "y", "size"], { fill_color: neutral, ...noLine });
    }
    for (const [name, label] of [["junctions", "Junctions"], ["known", "Known"], ["genes", "Genes"]]) {
      if (!this[name]) continue;
      const plot = this.addPlot(name === "genes" ? 24 * GENE_LANES : 54, label);
      if (name === "junctions") this.addLayer(plot, name, "Quadratic", ["x0", "x1", "cx", "line_color"], { y0: 0, y1: 0, cy: 1.2, line_width: 1.5 });
      else this.addLayer(plot, name, "Quad", ["left", "right", "bottom", "top"], { fill_color: "#4a5560", line_color: "#4a5560" });
      this.addLayer(plot, `${name}Names`, "Text", ["x", "y", "text"], { text_color: ink, ...text });
    }
  }

  async mount() {
    const page = new (Bokeh.require("document/document").Document)();
    page.add_root(model("Column", { children: this.plots, sizing_mode: "stretch_width" }));
    await Bokeh.embed.add_document_standalone(page, byId("plots"));
  }

  show(from, to) {
    const span = Math.min(Math.max(to - from, SHORTEST_VIEW), this.axis.length);
    const start = clamp((from + to - span) / 2, 0, this.axis.length - span);
    this.range.setv({ start, end: start + span });
    this.refresh();
  }

  // A span with room on either side, within its contig.
  showAround(left, right) {
    const contig = this.axis.contigAt(left), bin = Math.min(countUpTo(this.bins.right, left), this.bins.count - 1);
    const margin = Math.max(right - left, this.binsAroundCall * this.bins.width[bin]);
    this.show(Math.max(left - margin, this.axis.left[contig]), Math.min(right + margin, this.axis.right[contig]));
  }

  zoom(factor, shift = 0) {
    const span = this.to - this.from, middle = this.from + span * (0.5 + shift);
    this.show(middle - (span * factor) / 2, middle + (span * factor) / 2);
  }

  tap(x) {
    const size = (row) => this.calls.right[row] - this.calls.left[row];
    const near = rowsIn(this.calls, x - 5 * this.perPixel, x + 5 * this.perPixel).sort((a, b) => size(a) - size(b));
    const contig = this.axis.contigAt(x), { left, right } = this.axis;
    if (near.length) this.chosen(near[0]);
    else if (this.from < left[contig] || this.to > right[contig]) this.show(left[contig], right[contig]);
  }

  refresh() {
    cancelAnimationFrame(this.pending);
    this.pending = null;
    const from = (this.from = this.range.start), to = (this.to = this.range.end);
    const pixels = Math.max(byId("plots").clientWidth - 2 * BORDER, 100);
    this.perPixel = (to - from) / pixels;
    setTicks(this.positions, new Map(this.axis.ticks(from, to, pixels)));
    const calls = rowsIn(this.calls, from, to);
    this.drawCalls(calls);
    const size = this.drawDepth(calls);
    this.drawBands();
    this.drawAlleles();
    this.drawJunctions();
    this.drawFeatures("known", 2);
    this.drawFeatures("genes", GENE_LANES);
    const each = size > 1 ? `Each point is the mean of about ${commas(size * this.bins.merged)} bins.` : this.bins.merged > 1 ? "" : "Each point is one bin.";
    const band = this.bins.variances ? " Yellow: the controls' spread (±2 SD)." : "";
    byId("place").replaceChildren(element("strong", this.axis.describe(from, to)), ` (${lengthText(to - from)}). ${each}${band}`);
    this.moved();
  }

  // A row's ends, cut to the view: a canvas misdraws shapes that reach millions of pixels beyond it.
  ends(track, row) {
    return [Math.max(track.left[row], this.from - 2 * this.perPixel), Math.min(track.right[row], this.to + 2 * this.perPixel)];
  }

  drawCalls(rows) {
    const bars = [], marks = [];
    for (const row of rows) {
      const [left, right] = this.ends(this.calls, row), type = this.calls.type[row], y = CALL_HEIGHTS[type];
      if (right - left < 5 * this.perPixel) marks.push([(left + right) / 2, y, SHAPES[type], this.colours[type]]);
      else bars.push([left, right, y - 0.12, y + 0.12, this.colours[type]]);
    }
    this.fill("callBars", bars);
    this.fill("callMarks", marks);
    this.fill("chosen", rows.includes(this.marked) ? [this.ends(this.calls, this.marked)] : []);
  }

  drawDepth(calls) {
    const { from, to, segments } = this, points = pointsIn(this.bins, from, to, MOST_POINTS, this.thinning);
    const levels = points.ratio.map((ratio) => Math.log2(Math.max(ratio, 2 ** this.limits.floor)));
    const lines = rowsIn(segments, from, to), { lowest, highest, broadShare } = this.limits;
    const [track, rows] = this.hasCalls ? [this.calls, calls] : [segments, lines];
    const events = rows.flatMap((row) => {
      const [left, right] = this.ends(track, row);
      if (right - left > broadShare * (to - from)) return [track.log2[row]];
      return this.scaleToEvents ? [clamp(track.log2[row], lowest, highest)] : [];
    });
    const [low, high] = depthLimits(levels.filter((_, i) => points.count[i] > points.size / 2), events, lowest);
    const floor = low + 0.015 * (high - low), ceiling = high - 0.015 * (high - low);
    this.depth.y_range.setv({ start: low, end: high });

    const colours = levels.map(() => this.colours.neutral), dot = clamp(60 / Math.sqrt(levels.length) + 1.6, 2.6, 6);
    for (const row of calls) {
      colours.fill(this.colours[this.calls.type[row]], countUpTo(points.x, this.calls.left[row]), countUpTo(points.x, this.calls.right[row]));
    }
    this.fill("points", levels.map((level, i) => {
      const shape = level < floor ? SHAPES.DEL : level > ceiling ? SHAPES.DUP : "circle";
      return [points.x[i], clamp(level, floor, ceiling), shape, shape === "circle" ? dot : 7, colours[i]];
    }));
    const masked = rowsIn(this.masked, from, to).map((row) => this.ends(this.masked, row));
    this.fill("masked", masked.filter(([left, right]) => right - left > 2 * this.perPixel));
    this.fill("panel", points.spread.map((sd, i) => [points.x[i], -2 * sd, 2 * sd]));
    this.fill("segments", lines.map((row) => [...this.ends(segments, row), segments.log2[row], segments.log2[row]]));

    const copies = new Map();
    let last = -Infinity;
    for (const [count, level] of this.copyLevels) {
      if (level > low && level < high && level - last > (high - low) / 20) copies.set((last = level), String(count));
    }
    setTicks(this.copyScale, copies);
    const borders = rowsIn(this.axis, from, to).filter((row) => this.axis.right[row] - this.axis.left[row] > 3 * this.perPixel);
    this.fill("guides", [
      ...[...(copies.size ? copies.keys() : [0])].map((level) => [from, to, level, level]),
      ...borders.map((row) => [this.axis.left[row], this.axis.left[row], low, high]),
    ]);
    return points.size;
  }

  drawBands() {
    const { bands } = this, rows = rowsIn(bands, this.from, this.to);
    this.fill("bands", rows.map((row) => [...this.ends(bands, row), this.stains[bands.stain[row]] ?? "white"]));
    this.fill("bandNames", rows.flatMap((row) => {
      const [left, right] = this.ends(bands, row), dark = /75|100|acen/.test(bands.stain[row]);
      const fits = right - left > 7 * bands.name[row].length * this.perPixel;
      return fits ? [[(left + right) / 2, bands.name[row], dark ? "white" : this.colours.ink]] : [];
    }));
  }

  drawAlleles() {
    const rows = rowsIn(this.alleles, this.from, this.to), step = Math.ceil(rows.length / MOST_POINTS);
    const size = rows.length > 500 ? 2.5 : 5;
    this.fill("alleles", rows.filter((_, i) => i % step === 0).map((row) => [this.alleles.left[row], this.alleles.fraction[row], size]));
  }

  // As junctions.py: an arc between two ends in view, or a pin on the only one.
  drawJunctions() {
    const { junctions, from, to, perPixel } = this, arcs = [], labels = [], taken = [];
    if (!junctions) return;
    const inView = (x) => x !== null && x >= from && x <= to;
    for (let row = 0; row < junctions.type.length && arcs.length < junctions.mostDrawn; row++) {
      if (!junctions.at_call[row] && to - from > junctions.detailBases) break;
      const ends = [junctions.left[row], junctions.right[row]].filter(inView), left = ends[0], right = ends.at(-1);
      if (!ends.length || (ends.length === 2 && Math.abs(right - left) < 4 * perPixel)) continue;
      const far = inView(junctions.left[row]) ? "mate_" : "", count = junctions.fragments[row], type = junctions.type[row];
      const where = ends.length === 2 ? "" : ` to ${junctions[`${far}chrom`][row]}:${commas(junctions[`${far}position`][row])}`;
      const label = `${type}${where}, ${count} ${count === 1 ? "fragment" : "fragments"}`;
      const half = (label.length * 3.3 + 4) * perPixel, middle = clamp((left + right) / 2, from + half, to - half);
      arcs.push([left, right, (left + right) / 2, this.colours[type] ?? this.colours.junction]);
      if (taken.some(([other, reach]) => Math.abs(middle - other) < half + reach)) continue;
      taken.push([middle, half]);
      labels.push([middle, 0.8, label]);
    }
    this.fill("junctions", arcs);
    this.fill("junctionsNames", arcs.length ? labels : [[(from + to) / 2, 0.5, "No junction to show at this scale"]]);
  }

  // Named features in lanes: the one that was searched for first, then the longest.
  drawFeatures(name, laneCount) {
    const track = this[name], bars = [], labels = [], lanes = range(0, laneCount).map(() => []);
    if (!track) return;
    const rank = (row) => (track.name[row] === this.sought ? this.axis.length : track.right[row] - track.left[row]);
    const rows = rowsIn(track, this.from, this.to), crowded = rows.length > MOST_FEATURES;
    if (crowded) labels.push([(this.from + this.to) / 2, 0.5, `Zoom in to see these ${commas(rows.length)}`]);
    for (const row of crowded ? [] : rows.sort((a, b) => rank(b) - rank(a))) {
      const [left, right] = this.ends(track, row), half = (track.name[row].length * 3.6 + 4) * this.perPixel;
      const middle = clamp((left + right) / 2, this.from + half, this.to - half);
      const span = [Math.min(left, middle - half), Math.max(right, middle + half)];
      const lane = lanes.findIndex((taken) => taken.every(([start, end]) => span[1] < start || span[0] > end));
      const y = (depth) => 1 - (lane + depth) / laneCount;
      if (lane < 0) {
        bars.push([left, right, 0, 0.02]); // no room for its name
        continue;
      }
      lanes[lane].push(span);
      bars.push([left, right, y(0.28), y(0.1)]);
      labels.push([middle, y(0.64), track.name[row]]);
    }
    this.fill(name, bars);
    this.fill(`${name}Names`, labels);
  }
}

function setTicks(axis, labels) {
  // Bokeh keeps a view for every label override that an axis has ever had.
  axis.formatter.doFormat = (ticks) => ticks.map((tick) => labels.get(tick) ?? "");
  axis.ticker.ticks = [...labels.keys()];
}

// As depth_limits in profile.py.
function depthLimits(levels, events, lowest) {
  const sorted = Float64Array.from(levels).sort(), at = (share) => sorted[Math.round(share * (sorted.length - 1))];
  const low = Math.max(events.reduce((a, b) => Math.min(a, b), at(0.005) ?? -1), 1.5 * lowest);
  const high = events.reduce((a, b) => Math.max(a, b), at(0.995) ?? 1);
  const reach = Math.max(high - low, 0.2);
  return [Math.min(low, -reach / 4) - 0.12 * reach, Math.max(high, reach / 4) + 0.12 * reach];
}
