// The narrow strips of the genome view: bands, calls, allele fractions, and named features.

const CALL_HEIGHTS = { DUP: 6, LOH: 15, DEL: 24 };
const MOST_FEATURES = 400, LANE = 24;

function bandsTrack(view) {
  const { bands } = view.places, track = new Track(view, "bands", "", 15, 1), rows = rowsIn(bands, view.from, view.to);
  for (const [stain, alike] of Map.groupBy(rows, (row) => bands.stain[row])) {
    const look = { fill: view.stains[stain] ?? "white", stroke: view.colours.neutral, "stroke-width": 0.3 };
    track.path("bands", alike.map((row) => box(...track.ends(bands, row), 0, track.height)), look);
  }
  for (const row of rows) {
    const [left, right] = track.ends(bands, row), name = bands.name[row];
    if (right - left > LETTER * name.length + 2) track.text(/75|100|acen/.test(bands.stain[row]) ? "name light" : "name", (left + right) / 2, 8, name);
  }
  return track;
}

function callsTrack(view) {
  const { calls } = view, track = new Track(view, "calls", "Calls", 30, 0);
  for (const [type, rows] of Map.groupBy(rowsIn(calls, view.from, view.to), (row) => calls.type[row])) {
    const y = CALL_HEIGHTS[type], fill = view.colours[type];
    const { short = [], long = [] } = Object.groupBy(rows.map((row) => track.ends(calls, row)), ([left, right]) => (right - left < 5 ? "short" : "long"));
    track.path("bars", long.map((ends) => box(...ends, y - 4, y + 4)), { fill });
    track.path("marks", short.map(([left, right]) => marker((left + right) / 2, y, type)), { fill });
  }
  return track;
}

function allelesTrack(view) {
  const { alleles, colours } = view, track = new Track(view, "alleles", "Allele fraction", 80, 8);
  const rows = rowsIn(alleles, view.from, view.to), step = Math.ceil(rows.length / (POINTS_PER_PIXEL * view.width));
  const y = (fraction) => 4 + Math.round((1 - fraction) * 76);
  for (const fraction of [0, 0.5, 1]) {
    track.text("fraction", -5, y(fraction), fraction, { "text-anchor": "end" });
    track.path("guides", [across(0, view.width, y(fraction))], { stroke: colours.faint });
  }
  const dots = rows.filter((_, i) => i % step === 0).map((row) => dot(track.x(alleles.left[row]), y(alleles.fraction[row])));
  track.path("points", dots, asDots(colours.neutral, dots.length > view.width / 2 ? 2.5 : 5));
  return track;
}

// In lanes: the one that was searched for first, then the longest.
function featuresTrack(view, name, caption, laneCount) {
  const table = view.places[name], track = new Track(view, name, caption, LANE), rows = rowsIn(table, view.from, view.to);
  if (rows.length > MOST_FEATURES) {
    track.remark(`Zoom in to see these ${commas(rows.length)}`);
    return track;
  }
  const rank = (row) => (table.name[row] === view.sought ? view.axis.length : table.right[row] - table.left[row]);
  const lanes = range(0, laneCount).map(() => []), bars = [], unnamed = [];
  for (const row of rows.sort((a, b) => rank(b) - rank(a))) {
    const [left, right] = track.ends(table, row), [middle, half] = track.fit((left + right) / 2, table.name[row]);
    const span = [Math.min(left, middle - half), Math.max(right, middle + half)];
    const lane = lanes.findIndex((taken) => taken.every(([start, end]) => span[1] < start || span[0] > end));
    if (lane < 0) {
      unnamed.push([left, right]);
      continue;
    }
    lanes[lane].push(span);
    bars.push(box(left, right, lane * LANE + 2, lane * LANE + 7));
    track.text(table.name[row] === view.sought ? "name sought" : "name", middle, lane * LANE + 15, table.name[row]);
  }
  track.path("bars", bars, { fill: "#4a5560" });
  const named = LANE * Math.max(lanes.filter((taken) => taken.length).length, 1);
  track.path("unnamed", unnamed.map((ends) => box(...ends, named + 2, named + 7)), { fill: view.colours.neutral });
  if (unnamed.length) track.remark(`Zoom in to name ${unnamed.length === 1 ? "this one" : `these ${unnamed.length}`}`, named + 15);
  track.setHeight(named + (unnamed.length ? LANE : 0));
  return track;
}
