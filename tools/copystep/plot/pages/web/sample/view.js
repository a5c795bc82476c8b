// The genome view: strips that share one span of the axis, and are drawn anew whenever it changes.

const SHORTEST_VIEW = 100, PRINTED_WIDTH = 690, NEAR_PIXELS = 6;

class GenomeView {
  chosen = null; // the row of the call whose ends are marked
  sought = null; // the name of the feature that is labelled first

  constructor(content, places, bins) {
    Object.assign(this, content, { places, bins, axis: places.axis, from: 0, to: places.axis.length });
    addEventListener("resize", () => byId("plots").clientWidth - LEFT - RIGHT !== this.width && this.draw());
    addEventListener("beforeprint", () => this.draw(PRINTED_WIDTH));
    addEventListener("afterprint", () => this.draw());
  }

  get locus() {
    return this.axis.locus(this.from, this.to);
  }

  moveTo(from, to) {
    const span = clamp(Math.round(to - from), Math.min(SHORTEST_VIEW, this.axis.length), this.axis.length);
    this.from = clamp(Math.round((from + to - span) / 2), 0, this.axis.length - span);
    this.to = this.from + span;
  }

  // A span with room on either side, within its contig.
  moveAround(left, right) {
    const contig = this.axis.contigAt(left), bin = Math.min(countUpTo(this.bins.right, left), this.bins.count - 1);
    const margin = Math.max(right - left, this.binsAroundCall * this.bins.width[bin]);
    this.moveTo(Math.max(left - margin, this.axis.left[contig]), Math.min(right + margin, this.axis.right[contig]));
  }

  // The point at `share` of the width stays where it is.
  zoom(factor, share = 0.5) {
    const span = this.to - this.from, wanted = Math.max(span * factor, SHORTEST_VIEW), from = this.from + (span - wanted) * share;
    this.moveTo(from, from + wanted);
  }

  pan(widths) {
    const shift = (this.to - this.from) * widths;
    this.moveTo(this.from + shift, this.to + shift);
  }

  holds(row) {
    return this.calls.right[row] > this.from && this.calls.left[row] < this.to;
  }

  // The shortest call at a position, since the longer ones can be reached beside it.
  callAt(x) {
    const reach = (NEAR_PIXELS * (this.to - this.from)) / this.width, size = (row) => this.calls.right[row] - this.calls.left[row];
    return rowsIn(this.calls, x - reach, x + reach).sort((a, b) => size(a) - size(b))[0];
  }

  draw(pixels = byId("plots").clientWidth) {
    this.width = Math.max(pixels - LEFT - RIGHT, 100);
    const { from, to, places, bins } = this, points = pointsIn(bins, from, to, POINTS_PER_PIXEL * this.width, this.thinning);
    const tracks = [
      places.bands && bandsTrack(this),
      this.hasCalls && callsTrack(this),
      depthTrack(this, points),
      this.alleles && allelesTrack(this),
      this.junctions && junctionsTrack(this),
      places.known && featuresTrack(this, "known", "Known regions", 2),
      places.genes && featuresTrack(this, "genes", "Genes", 3),
    ].filter(Boolean);
    byId("plots").replaceChildren(...tracks.map(({ node }) => node));
    setText("place", `${this.axis.describe(from, to)} (${lengthText(to - from)})`);
    const notes = [
      ...tracks.map(({ note }) => note),
      points.size > 1 && `Each point is the mean of about ${commas(points.size * bins.merged)} bins.`,
      bins.merged > 1 && `To keep this file small, bins away from calls are merged in groups of ${bins.merged}.`,
      points.size * bins.merged === 1 && points.x.length && "Each point is one bin.",
      bins.variances && "Yellow is the controls' spread (±2 SD).",
    ];
    setText("plot-notes", notes.filter(Boolean).join(" "));
  }
}
