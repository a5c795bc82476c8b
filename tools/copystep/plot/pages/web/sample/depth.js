// The main strip: the depth of the bins in view, with segments and the scales.

const POINTS_PER_PIXEL = 3;

function depthTrack(view, points) {
  const { from, to, width, axis, segments, calls, colours, chosen } = view;
  const track = new Track(view, "depth", "Depth ratio (log2)", Math.round(clamp(width / 2, 200, 260)), 22), { height } = track;
  const levels = points.ratio.map((ratio) => Math.log2(Math.max(ratio, 2 ** view.limits.floor)));
  const [low, high] = depthLimits(view, levels.filter((_, i) => points.count[i] > points.size / 2));
  const y = (level) => Number(clamp((height * (high - level)) / (high - low), 0, height).toFixed(1));
  const wide = (table) => rowsIn(table, from, to).map((row) => track.ends(table, row)).filter(([left, right]) => right - left > 2);

  const edge = (sign) => points.spread.map((sd, i) => `${track.x(points.x[i])} ${y(sign * 2 * sd)}`);
  if (points.spread.length) track.path("panel", [`M${[...edge(1), ...edge(-1).reverse()].join("L")}z`], { fill: colours.panel, opacity: 0.3 });
  track.path("masked", wide(view.masked).map((ends) => box(...ends, 0, height)), { fill: colours.masked });
  track.path("borders", [0, width, ...wide(axis).map(([left]) => left)].map((x) => upright(x, 0, height)), { stroke: colours.faint });
  for (const [x, label] of axis.ticks(from, to, width)) track.text("position", track.x(x), height + 12, label);
  if (!levels.length) {
    track.remark("Not measured: no usable bin here");
    return track;
  }

  drawScales(view, track, low, high, y);
  const types = levels.map(() => "neutral"), size = clamp(60 / Math.sqrt(levels.length) + 1.6, 2.6, 6) * (width < 500 ? 0.8 : 1);
  for (const row of rowsIn(calls, from, to)) types.fill(calls.type[row], countUpTo(points.x, calls.left[row]), countUpTo(points.x, calls.right[row]));
  for (const [type, rows] of Map.groupBy(types.keys(), (i) => types[i])) {
    const { within = [], beyond = [] } = Object.groupBy(rows, (i) => (levels[i] < low || levels[i] > high ? "beyond" : "within"));
    track.path("points", within.map((i) => dot(track.x(points.x[i]), y(levels[i]))), asDots(colours[type], size));
    track.path("beyond", beyond.map((i) => marker(track.x(points.x[i]), clamp(y(levels[i]), 4, height - 5), levels[i] < low ? "DEL" : "DUP")), { fill: colours[type] });
  }
  const lines = rowsIn(segments, from, to).filter((row) => segments.log2[row] > low && segments.log2[row] < high);
  track.path("segments", lines.map((row) => across(...track.ends(segments, row), y(segments.log2[row]))), { stroke: colours.ink, "stroke-width": 2, "stroke-linecap": "square" });
  const ends = chosen === null ? [] : [calls.left[chosen], calls.right[chosen]].filter((x) => x >= from && x <= to);
  track.path("chosen", ends.map((x) => upright(track.x(x), 0, height)), { stroke: colours.ink, "stroke-dasharray": 3 });
  return track;
}

// Round log2 ratios on the left, and copies on the right if the summary tells where they lie.
function drawScales({ copyLevels, colours }, track, low, high, y) {
  const step = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2].find((size) => (high - low) / size < 7) ?? 5;
  for (const count of range(Math.ceil(low / step), Math.floor(high / step) + 1)) {
    track.text("log2", -5, y(count * step), `${Number((count * step).toFixed(2))}`.replace("-", "−"), { "text-anchor": "end" });
  }
  const guides = [];
  for (const [copies, level] of copyLevels) {
    if (level < low || level > high || guides.at(-1) - y(level) < 12) continue;
    guides.push(y(level));
    track.text("copies", track.width + 5, y(level), copies, { "text-anchor": "start" });
  }
  if (guides.length) track.text("caption", track.width + RIGHT, CAPTION_Y, "Copies", { "text-anchor": "end" });
  track.path("guides", (guides.length ? guides : [y(0)]).map((level) => across(0, track.width, level)), { stroke: colours.faint });
}

// As depth_limits in figures/profile.py.
function depthLimits(view, levels) {
  const { from, to, limits: { lowest, highest, broadShare } } = view, table = view.hasCalls ? view.calls : view.segments;
  const events = rowsIn(table, from, to).flatMap((row) => {
    if (Math.min(table.right[row], to) - Math.max(table.left[row], from) > broadShare * (to - from)) return [table.log2[row]];
    return view.scaleToEvents ? [clamp(table.log2[row], lowest, highest)] : [];
  });
  const sorted = Float64Array.from(levels).sort(), at = (share) => sorted[Math.round(share * (sorted.length - 1))];
  const low = Math.max(events.reduce((a, b) => Math.min(a, b), at(0.005) ?? -1), 1.5 * lowest);
  const high = events.reduce((a, b) => Math.max(a, b), at(0.995) ?? 1);
  const reach = Math.max(high - low, 0.2);
  return [Math.min(low, -reach / 4) - 0.12 * reach, Math.max(high, reach / 4) + 0.12 * reach];
}
