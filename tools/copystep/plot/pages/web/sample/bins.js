// Unpacks the bins that packed_bins.py packed, and averages those in view into points that never cross a cut.

// Positions, cuts, and running sums from which any run of bins is averaged in one step.
async function unpackBins() {
  const [layout, buffer] = await Promise.all([unpack("layout").json(), unpack("bins").arrayBuffer()]);
  const { count, step } = layout;
  const columns = {};
  let offset = 0;
  for (const [name, bytes] of Object.entries(layout.bytes)) {
    columns[name] = joinBytes(new Uint8Array(buffer, offset, bytes * count), count);
    offset += bytes * count;
  }
  const { gap, width, root, weight, cut, spread } = columns;
  const scale = Float64Array.from(range(0, 256), (code) => 2 ** (code / layout.stepsPerOctave - layout.octavesBelowOne));
  const right = new Float64Array(count), weights = new Float64Array(count + 1), totals = new Float64Array(count + 1);
  const variances = spread && new Float64Array(count + 1), cuts = [];
  for (let i = 0, position = 0; i < count; i++) {
    const own = scale[weight[i]], value = root[i] * step;
    right[i] = position += gap[i] + width[i];
    weights[i + 1] = weights[i] + own;
    totals[i + 1] = totals[i] + own * value * value;
    if (spread) variances[i + 1] = variances[i] + (own * scale[spread[i]]) ** 2;
    if (cut[i]) cuts.push(i);
  }
  return { count, right, width, weights, totals, variances, cuts, merged: layout.merged };
}

function joinBytes(planes, count) {
  if (planes.length === count) return planes;
  const values = new (planes.length > 4 * count ? Float64Array : Uint32Array)(count);
  for (let offset = 0, worth = 1; offset < planes.length; offset += count, worth *= 256) {
    for (let i = 0; i < count; i++) values[i] += planes[offset + i] * worth;
  }
  return values;
}

// The browser's counterpart of bins_per_point and average in thinning.py, which also chose the cuts.
function pointsIn(bins, from, to, most, { pointSd, fewestPoints }) {
  const { right, width, weights, totals, variances, cuts } = bins;
  const first = countUpTo(right, from), after = Math.min(countUpTo(right, to) + 1, bins.count);
  const count = after - first, calm = count / (pointSd ** 2 * (weights[after] - weights[first])) || 1;
  const size = Math.max(Math.ceil(count / most), Math.min(Math.round(calm), Math.floor(count / fewestPoints)), 1);
  const points = { x: [], ratio: [], count: [], spread: [], size };
  for (let cut = countUpTo(cuts, first) - 1; count && cuts[cut] < after; cut++) {
    const start = cuts[cut], length = (cuts[cut + 1] ?? bins.count) - start;
    const parts = Math.max(Math.round(length / size), 1);
    const edge = (part) => start + Math.floor((part * length) / parts);
    for (let part = Math.max(Math.floor(((first - start) * parts) / length), 0); part < parts && edge(part) < after; part++) {
      const a = edge(part), b = edge(part + 1), middle = (a + b - 1) >> 1, weight = weights[b] - weights[a];
      // At the middle of what is in view of its bin, so that a view within one bin still has its point.
      const low = Math.max(right[middle] - width[middle], from), high = Math.min(right[middle], to);
      if (low >= high) continue;
      points.x.push((low + high) / 2);
      points.count.push(b - a);
      points.ratio.push((totals[b] - totals[a]) / weight);
      if (variances) points.spread.push(Math.sqrt(variances[b] - variances[a]) / weight);
    }
  }
  points.size = Math.min(size, points.count.reduce((a, b) => Math.max(a, b), 1));
  return points;
}
