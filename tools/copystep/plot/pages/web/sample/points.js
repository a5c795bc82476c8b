// Averages the bins in view into points that never cross a cut.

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
      const x = right[middle] - width[middle] / 2;
      if (x < from || x > to) continue;
      points.x.push(x);
      points.count.push(b - a);
      points.ratio.push((totals[b] - totals[a]) / weight);
      if (variances) points.spread.push(Math.sqrt(variances[b] - variances[a]) / weight);
    }
  }
  points.size = Math.min(size, points.count.reduce((a, b) => Math.max(a, b), 1));
  return points;
}
