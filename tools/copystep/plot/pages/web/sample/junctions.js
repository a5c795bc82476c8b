// The strip of junctions, as in figures/arcs.py: an arc between two ends in view, or a pin on the only one.

const MOST_EXPLAINED = 3;

function junctionsTrack(view) {
  const { junctions, from, to, colours } = view, track = new Track(view, "junctions", "Junctions", 40), { height } = track;
  const inView = (x) => x !== null && x >= from && x <= to;
  const endsOf = (row) => [junctions.left[row], junctions.right[row]].filter(inView).map((x) => track.x(x));
  const hasRoom = (row, [left, right] = endsOf(row)) => !(Math.abs(right - left) < 4) && (junctions.at_call[row] || to - from <= junctions.detailBases);
  const here = range(0, junctions.type.length).filter((row) => inView(junctions.left[row]) || inView(junctions.right[row]));
  const rows = here.filter((row) => hasRoom(row)).slice(0, junctions.mostDrawn), taken = [];
  if (!rows.length) track.remark(here.length ? "Zoom in to see the junctions" : "No junction");

  const labels = rows.map((row) => {
    const [left, right] = endsOf(row), far = inView(junctions.left[row]) ? "mate_" : "", type = junctions.type[row];
    const where = right === undefined ? ` to ${junctions[`${far}chrom`][row]}:${commas(junctions[`${far}position`][row])}` : "";
    const label = `${type}${where}, ${counted(junctions.fragments[row], "fragment")}`, top = (left + (right ?? left)) / 2;
    const shape = right === undefined ? upright(left, 14, height) : `M${left} ${height}Q${top} ${28 - height} ${right} ${height}`;
    track.path("arc", [shape], { fill: "none", stroke: colours[type] ?? colours.junction, "stroke-width": 1.5 });
    const [middle, half] = track.fit(top, label);
    if (taken.every(([other, reach]) => Math.abs(middle - other) > half + reach)) {
      taken.push([middle, half]);
      track.text("name", middle, 6, label);
    }
    return junctions.support[row] && `${label}: ${junctions.support[row]}.`;
  });
  track.note = rows.length > MOST_EXPLAINED ? "" : labels.filter(Boolean).join(" ");
  return track;
}
