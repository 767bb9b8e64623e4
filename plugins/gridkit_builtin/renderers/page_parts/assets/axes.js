// A chart's axes, and the points along them.

const tenTo = (power) => Number((10 ** power).toPrecision(3));

/** Runs of consecutive indices at which every array is finite. */
function finiteRuns(...arrays) {
  const runs = [[]];
  arrays[0].forEach((_, k) => {
    if (arrays.every((array) => Number.isFinite(array[k]))) runs.at(-1).push(k);
    else runs.push([]);
  });
  return runs.filter((run) => run.length);
}

const nearest = (values, target) =>
  values.reduce(
    (best, value, k) => (Math.abs(value - target) < Math.abs(values[best] - target) ? k : best),
    0,
  );

function roundTicks(low, high, most, leastStep = 0) {
  const step = Math.max(roundStep((high - low) / most), leastStep),
    first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((k) => (first + k) * step);
}

function widened([low, high], share) {
  const level = high - low <= 1e-9 * Math.abs(high);
  const margin = level ? Math.abs(high) / 10 || 1 : share * (high - low);
  return [low - margin, high + margin];
}

const tickName = (value) =>
  Math.abs(value) >= 1e4 && Math.abs(value) < 1e15
    ? value
        .toLocaleString("en", { notation: "compact", maximumSignificantDigits: 12 })
        .replace("-", "−")
    : number(value, 12);

/** The range along y, a function that straightens it, and its ticks. */
function yAxis(heights, cut, logarithmic) {
  const lift = logarithmic ? Math.log10 : Number;
  const all = (visit) => heights.forEach((ys) => ys.forEach((y) => visit(lift(y))));
  const limits = widened(cut ? cut.map(lift) : extent(all), 0.06);
  if (!logarithmic) return [limits, lift, roundTicks(...limits, 6)];
  return [limits, lift, roundTicks(...limits, 6, limits[1] - limits[0] > 1 ? 1 : 0).map(tenTo)];
}

/** The range along x, a function that straightens it, and its [place, name] ticks. */
function xAxis(xs, xTicks, logarithmic, room) {
  if (xTicks.length) {
    const longest = Math.max(...xTicks.map((name) => name.length));
    const every = Math.ceil((xTicks.length * (7 * Math.min(longest, 16) + 8)) / room);
    const letters = Math.floor((room * every) / xTicks.length / 6.5);
    const fitted = (name) => (name.length > letters ? `${name.slice(0, letters - 1)}…` : name);
    const ticks = xTicks.map((name, k) => [k, fitted(name)]).filter(([k]) => k % every === 0);
    return [[-0.5, xTicks.length - 0.5], Number, ticks];
  }
  const named = (values) => values.map((value) => [value, tickName(value)]);
  const ends = [xs[0] ?? 0, xs.at(-1) ?? 1];
  if (logarithmic) {
    const powers = ends.map(Math.log10);
    return [powers, Math.log10, named(roundTicks(...powers, room / 45, 1).map((k) => 10 ** k))];
  }
  const limits = widened(ends, 0.01);
  return [
    limits,
    Number,
    named(roundTicks(...limits, room / 60, xs.every(Number.isInteger) ? 1 : 0)),
  ];
}
