// Unpacks the bins that view_data.py packed.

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
